import sys
from pathlib import Path

import pytest

from cbm4.errors import InputError

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "tls"))

import tls_build
import tls_parties

from tls.model import Signer


def found(find):
    try:
        return find()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def openssl():
    return found(tls_build.openssl_directory) / "bin" / "openssl"


@pytest.fixture(scope="session")
def libraries(openssl):
    found(tls_build.mbedtls_directory)


@pytest.fixture(scope="session")
def signer(openssl, tmp_path_factory):
    path = tmp_path_factory.mktemp("signer") / "key.pem"
    return Signer(openssl, path, tls_parties.make_signing_key(path))
