"""Runs a Discovery image, unchanged, on Renode's own model of the STM32F4. Opens no port."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.simulators import watch

_LOCAL = Path(__file__).resolve().parents[2] / ".tools/renode/bin"
RENODE = shutil.which("renode") or shutil.which("renode", path=_LOCAL)
needs_renode = pytest.mark.skipif(not RENODE, reason="renode is not installed")

_FLASH_BYTES = 1 << 20
_CHANGES = {"size: 0x00040000": "size: 0x20000", "size: 0x200000\n": f"size: {_FLASH_BYTES:#x}\n"}
"""The stock description has the RAM and flash of a larger chip."""
_ADDITIONS = """
ccm: Memory.MappedMemory @ sysbus 0x10000000
    size: 0x10000

dwt: Miscellaneous.DWT @ sysbus 0xE0001000
    frequency: 168000000
"""
_FINISH_SECTOR_5 = (
    "if offset == 0x10 and value & 0x1007A == 0x1002A: "
    "[sysbus.WriteDoubleWord(at, 0xFFFFFFFF) for at in range(0x08030000, 0x08040000, 4)]"
)
"""Renode 1.16.1 erases only the first 64 KB of that sector, which the driver rightly reports."""
_SCRIPT = """
mach create
machine LoadPlatformDescription @{scratch}/board.repl
logLevel 3
sysbus.usart2 CreateFileBackend @{scratch}/serial true
sysbus SetHookBeforePeripheralWrite sysbus.flash_controller "{hook}"
macro reset "sysbus.cpu VectorTableOffset 0x08000000"
sysbus LoadBinary @{scratch}/flash.bin 0x08000000
runMacro $reset
emulation SetGlobalQuantum "0.001"
emulation SetGlobalAdvanceImmediately true
start
"""


def run_on_renode(image, timeout=300):
    """The serial output, up to the line `#`. Its cycle counts only follow virtual time."""
    installed = Path(RENODE).resolve().parent
    prefix = installed.parent if installed.name == "bin" else installed
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "board.repl").write_text(_description(prefix))
        # Renode's flash starts as zeros, a chip's as ones.
        (scratch / "flash.bin").write_bytes(image.bin.read_bytes().ljust(_FLASH_BYTES, b"\xff"))
        (scratch / "run.resc").write_text(_SCRIPT.format(scratch=scratch, hook=_FINISH_SECTOR_5))
        environment = os.environ | {"XDG_CONFIG_HOME": name, "TMPDIR": name}
        if (prefix / "conda-meta").is_dir():
            environment |= {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(prefix / "lib/dotnet")}
        command = [RENODE, "--console", "--disable-gui", "--plain", scratch / "run.resc"]
        return watch(command, scratch / "serial", timeout, environment)


def _description(prefix):
    text = next(prefix.rglob("platforms/cpus/stm32f4.repl")).read_text()
    for stock, ours in _CHANGES.items():
        assert text.count(stock) == 1, f"Renode's stm32f4.repl has changed around {stock!r}"
        text = text.replace(stock, ours)
    # That line would download a file.
    kept = (line for line in text.splitlines() if "ApplySVD" not in line)
    return "\n".join(kept) + "\n" + _ADDITIONS
