"""What an image's ELF file knows: where an address lies in the source, and where `_exit` is."""

import contextlib
import re
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cbm4.boards.loading import load_image
from cbm4.building import toolchain
from cbm4.building.boards import Platform
from cbm4.errors import Cbm4Error
from cbm4.files import STREAM

_ADDRESS = re.compile(r"\b(pc|lr) (0x[0-9a-f]{8})")
_NO_LINE = re.compile(r" \([^()]*:[?0]\)")


def source_line(elf: Path, pc: int) -> str:
    """The function and line of an address, and those that it was inlined into."""
    found = toolchain.run(["arm-none-eabi-addr2line", "-fis", "-e", elf, f"{pc:#x}"]).splitlines()
    places = (
        f"{function} ({line.partition(' ')[0]})"
        for function, line in zip(found[::2], found[1::2], strict=True)
    )
    return ", inlined in ".join(places)


class Places:
    """Of `path` if that is an ELF file, or of the .elf beside it that holds the same `image`."""

    def __init__(self, path: Path, image: bytes, platform: Platform) -> None:
        self._elf: Path | None = None
        self.exit_address: int | None = None
        for elf in () if path == STREAM else (path, path.with_suffix(".elf")):
            with contextlib.suppress(Cbm4Error, ELFError, OSError, OverflowError, ValueError):
                if elf.is_file() and _trimmed(load_image(elf, platform)) == _trimmed(image):
                    self.exit_address, self._elf = _exit_address(elf), elf.absolute()
                    break

    def explain(self, message: str) -> str:
        """Adds the function and line to each pc, and the caller's to each lr."""
        return _ADDRESS.sub(lambda found: found[0] + self._place(*found.groups()), message)

    def _place(self, register: str, digits: str) -> str:
        address = int(digits, 16)
        if register == "lr":  # within the call, and not past it
            address = max(0, (address & ~1) - 2)
        with contextlib.suppress(Cbm4Error):
            if self._elf and not (place := source_line(self._elf, address)).startswith("??"):
                return f" in {_NO_LINE.sub('', place)}"
        return ""


def _trimmed(image: bytes) -> bytes:
    """objcopy may fill the gaps either way."""
    return image.replace(b"\xff", b"\0").rstrip(b"\0")


def _exit_address(elf: Path) -> int | None:
    with elf.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        found = table.get_symbol_by_name("_exit") if isinstance(table, SymbolTableSection) else None
        return found[0]["st_value"] & ~1 if found and found[0]["st_value"] else None
