"""Changed, random, zero and erased keys and ciphertexts under ASan and UBSan.

test_convention.py and test_agreement.py take the assembly through the same cases.
"""

import pytest

from support import kems
from support.exercises import KINDS, VICTIM, check, on_host


def is_tested(kem):
    return kem.name in kems.SMALLEST or kems.is_larger(kem)


@pytest.mark.parametrize("name", kems.sets(kems.SMALLEST, is_tested))
def test_every_kind_of_case(name):
    check(on_host(name, 1, KINDS, "sanitized"), name, 1, KINDS)


@pytest.mark.slow
@pytest.mark.parametrize("name", kems.SMALLEST)
def test_every_offset(name):
    check(on_host(name, 4, KINDS, "sanitized"), name, 4, KINDS)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        # Only an erased key takes this read beyond the end.
        ("if ((sk[0] & sk[1] & sk[2]) == 0xFF) { ss[0] ^= ct[KEM_CT_BYTES]; }", "buffer-overflow"),
        pytest.param("(void)*(volatile uint32_t *)ct;", "misaligned", marks=pytest.mark.slow),
    ],
    ids=["overread", "alignment"],
)
def test_a_planted_fault_is_found(fault, complaint):
    assert complaint in on_host(VICTIM, 1, KINDS, "sanitized", fault=fault)
