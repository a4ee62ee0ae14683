"""Runs an mps2-an386 image on QEMU, which faults on unaligned accesses as silicon does."""

import shutil
import tempfile
from pathlib import Path

import pytest

from support.simulators import watch

QEMU = "qemu-system-arm"
needs_qemu = pytest.mark.skipif(not shutil.which(QEMU), reason=f"{QEMU} is not installed")


def run_on_qemu(image, timeout=300, settings=()):
    """The serial output, up to the line `#`."""
    with tempfile.TemporaryDirectory() as scratch:
        serial = Path(scratch) / "serial"
        command = [QEMU, "-M", "mps2-an386", "-display", "none", "-monitor", "none", "-nic", "none",
                   "-semihosting", "-serial", "file:serial", "-kernel", image.elf]  # fmt: skip
        return watch([*command, *settings], serial, timeout)
