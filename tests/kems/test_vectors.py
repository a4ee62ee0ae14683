"""Every set and implementation against the known answers and the edge cases."""

import pytest

from support import kems
from support.host import host_kem, run_sanitized

QUICK = [*kems.SMALLEST, *kems.QUICK_MCELIECE]


@pytest.mark.parametrize("name", kems.sets(QUICK))
def test_portable(name):
    kems.check_vectors_on_host(name)


@pytest.mark.parametrize("name", kems.sets(kems.SMALLEST))
def test_portable_under_sanitizers(name):
    done = run_sanitized(f"from support import kems; kems.check_vectors_on_host({name!r})")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("name", "impl"), kems.kernel_builds(QUICK))
def test_count_0_on_the_core(name, impl):
    kems.check_known_answers(kems.core_kem(name, impl))


@pytest.mark.parametrize(("name", "impl"), kems.kernel_builds(QUICK, kems.has_edge_cases))
def test_edge_cases_on_the_core(name, impl):
    kems.check_edge_cases(kems.core_kem(name, impl))


def test_the_sanitizers_see_a_short_buffer():
    done = run_sanitized(
        "from support.host import host_kem; kem = host_kem('mceliece348864f')\n"
        "kem.dec(bytes(kem.kem.ct_bytes), bytes(kem.kem.sk_bytes - 1))"
    )
    assert "heap-buffer-overflow" in done.stderr


def test_the_digest_sees_one_wrong_bit(monkeypatch):
    device = host_kem("mceliece348864f")
    keypair = device.keypair

    def with_a_wrong_seed_bit(random):
        status, pk, sk = keypair(random)
        return status, pk, bytes([sk[0] ^ 1]) + sk[1:]

    monkeypatch.setattr(device, "keypair", with_a_wrong_seed_bit)
    with pytest.raises(AssertionError):
        kems.check_known_answers(device)
