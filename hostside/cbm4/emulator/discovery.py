"""The virtual STM32F4 Discovery, behind the interface of a programmer and a serial port."""

from enum import IntEnum

from cbm4.errors import DeviceError

FLASH, FLASH_SIZE = 0x0800_0000, 1 << 20


class PowerCut(DeviceError):
    """An injected power cut has happened. `power_cycle` starts the board again."""


class FlashFault(IntEnum):
    PROTECTED = 1
    """Nothing changes and WRPERR is set."""
    ABORTED = 2
    """Random bits change and PGSERR is set."""
    SILENT = 3
    """Random bits change and no flag is set: only reading back shows it."""


class RngFault(IntEnum):
    NONE = 0
    CLOCK = 1
    SEED = 2
    STUCK = 3
    DEAD = 4


class Direction(IntEnum):
    TO_BOARD = 0
    TO_HOST = 1


class Discovery:
    """A board with blank flash. Its core runs only inside `read`, `read_until` and `run`.

    What the chip would refuse, lose or leave undefined raises DeviceError from those three.
    `exact_cycles=False` leaves out wait states, which makes 168 MHz several times faster to run.
    """

    baud: int
    """The host's rate."""
    flash: bytes
    """All 1 MiB; may be assigned."""
    cycles: int
    seconds: float
    flash_cycles: int
    flash_seconds: float
    """Time for which the flash was busy."""
    flash_operations: int
    erase_counts: tuple[int, ...]

    def __init__(
        self, seed: int | None = None, *, baud: int = 38400, exact_cycles: bool = True
    ) -> None:
        raise NotImplementedError

    def program(self, image: bytes, address: int = FLASH) -> None:
        """Erases the sectors that `image` touches, writes it and resets, as st-flash does."""
        raise NotImplementedError

    def reset(self) -> None:
        raise NotImplementedError

    def power_cycle(self) -> None:
        raise NotImplementedError

    def write(self, data: bytes) -> int:
        """Queues bytes, which arrive back to back at the host's rate."""
        raise NotImplementedError

    def read(self, size: int, timeout: float) -> bytes:
        """Runs until `size` bytes have come or `timeout` modelled seconds have passed."""
        raise NotImplementedError

    def read_until(self, terminator: bytes, timeout: float) -> bytes:
        raise NotImplementedError

    def run(self, seconds: float) -> None:
        raise NotImplementedError

    def read_memory(self, address: int, size: int) -> bytes:
        raise NotImplementedError

    def cut_power_during(self, operation: int) -> None:
        """Cuts power within that erase or programmed word, counted from 0 for the next one."""
        raise NotImplementedError

    def cut_power_after(self, seconds: float) -> None:
        raise NotImplementedError

    def fail_flash(self, operation: int, fault: FlashFault = FlashFault.PROTECTED) -> None:
        raise NotImplementedError

    def fail_rng(self, fault: RngFault, after: int = 0) -> None:
        """From `after` words on, until called with NONE."""
        raise NotImplementedError

    def drop_byte(self, direction: Direction, index: int) -> None:
        """Loses that byte, counted from 0 for the next one."""
        raise NotImplementedError

    def corrupt_byte(self, direction: Direction, index: int, mask: int = 1) -> None:
        raise NotImplementedError
