"""The cycle model and trace hashes of model/, attached to a Unicorn engine."""

import ctypes
import weakref
from functools import cache

import unicorn
from unicorn import arm_const as arm

from cbm4.emulator import native


class Counters(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_uint64)
        for name in (
            *("cycles", "cycles_168", "instructions", "divides"),
            *("flow", "flash", "ram", "misaligned_pc"),
        )
    )


class Probe(ctypes.Structure):
    """Samples one of the three trace hashes, to find where two traces part."""

    SAMPLES = 65536
    _fields_ = (
        *((name, ctypes.c_uint64) for name in ("channel", "first", "stride", "events", "taken")),
        ("hashes", ctypes.c_uint64 * SAMPLES),
        ("pcs", ctypes.c_uint64 * SAMPLES),
    )


def cortex_m4() -> unicorn.Uc:
    # UC_MODE_MCLASS would silently give a Cortex-M33.
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
    return cpu


class Meter:
    """Counts what `cpu` executes from flash. `at_168` and `trace` each slow it down."""

    def __init__(self, cpu: unicorn.Uc, at_168: bool = False, trace: bool = False) -> None:
        self._meter = _model().meter_attach(cpu._uch, 5 if at_168 else 0, trace)
        self._cpu = cpu
        weakref.finalize(cpu, _model().meter_free, self._meter)

    @property
    def counters(self) -> Counters:
        return Counters.from_buffer_copy(self._meter.contents)

    def reset(self, probe: Probe | None = None) -> None:
        """`probe` must live until the next reset."""
        _model().meter_set_probe(self._meter, ctypes.byref(probe) if probe else None)
        _model().meter_reset(self._meter)

    def trace_return(self) -> None:
        _model().meter_trace_return(self._meter)

    def spent(self, address: int, size: int) -> int:
        """Cycles in that range of code since the last reset."""
        return int(_model().meter_spent(self._meter, address, size))


@cache
def _model() -> ctypes.CDLL:
    model = native.load("model")
    model.meter_attach.restype = ctypes.POINTER(Counters)
    model.meter_spent.restype = ctypes.c_uint64
    return model
