import shutil
from pathlib import Path

import pytest

from cli.conftest import cbm4  # noqa: F401

TOY = Path(__file__).with_name("toy")
ENTER = """.syntax unified
.thumb
.macro enter name
.global \\name
.type \\name, %function
\\name:
.endm
"""
MAIN = "int main(void) { return 0; }\n"
TREE = {
    "kems/linked/macros.i": ENTER,
    "kems/toy/choose.s": '.include "macros.i"\nenter toy_choose\n'
    "cmp r0, #0; ite eq; moveq r0, r1; movne r0, r2; bx lr\n",
    "kems/toy/test.c": MAIN,
    "kems/toy/kat.c": "#include <openssl/no-such-header.h>\n" + MAIN,
    "common/mix.S": '#include "../kems/linked/macros.i"\nenter toy_mix\n'
    "eor r0, r0, r0, ror #7; add r0, r0, r0, lsl #3; bx lr\n",
    "common/hal.c": "void hal_setup(void) {}\nint toy_mix(void) { return 0; }\n",
    "common/randombytes.c": "int PQCLEAN_randombytes(void) { return 1; }\n",
    "common/speed.c": MAIN,
    "mupq/common/mix.c": '#include "fips202.h"\nuint32_t toy_mix(uint32_t w) { return w * w; }\n',
    "mupq/pqclean/common/randombytes.h": "#define randombytes PQCLEAN_randombytes\n"
    "int randombytes(unsigned char *, unsigned);\n",
}
LINKS = {
    "kems/toy/kem.c": "../linked/kem.c",
    "kems/toy/macros.i": "../linked/macros.i",
    "mupq/common/randombytes.h": "../pqclean/common/randombytes.h",
}
COPIES = {"api.h": "kems/toy", "kem.c": "kems/linked", "fips202.h": "mupq/common"}


@pytest.fixture
def toy(tmp_path):
    """The toy, in a tree with the awkward parts of pqm4's. Gives the arguments that name it."""
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for name, folder in COPIES.items():
        shutil.copy(TOY / name, tmp_path / folder)
    for name, target in LINKS.items():
        (tmp_path / name).symlink_to(target)
    return "kems/toy --common mupq/common --common common"


@pytest.fixture
def edit():
    def replace(path, old, new):
        """Gives the number of the line."""
        text = Path(path).read_text()
        Path(path).write_text(text.replace(old, new, 1))
        return text[: text.index(old)].count("\n") + 1

    return replace
