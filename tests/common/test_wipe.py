from hypothesis import given
from hypothesis import strategies as st

from cbm4.emulator.core import Buffer
from support.cores import core, run_twins

SET = "mceliece348864f"


@given(length=st.integers(0, 300), offset=st.integers(0, 3))
def test_wipe_zeroes_exactly_its_range(length, offset):
    memory = Buffer.blank(length, offset)
    run_twins(SET, "wipe", memory, length)
    assert memory.data == bytes(length)


def test_wipe_stack_clears_its_depth_and_the_scratch_registers():
    run = core(SET).call("wipe_stack", -3, 200, 1, 2)
    assert (run.status, run.dead_stack) == (-3, bytes(200))
    assert not any(run.scratch_registers)
