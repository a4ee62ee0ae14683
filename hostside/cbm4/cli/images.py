"""The commands on image files: build, flash and run."""

import contextlib
import re
from pathlib import Path

import click

from cbm4 import files, firmware
from cbm4.boards import flashers
from cbm4.boards.loading import load_image
from cbm4.building.boards import Platform, find_platform
from cbm4.catalog import IMPLEMENTATIONS, find_set
from cbm4.cli import options
from cbm4.cli.output import note, say, show
from cbm4.cli.target import Target
from cbm4.errors import InputError
from cbm4.running.debugging import DebuggedRun
from cbm4.running.gdb_link import GdbLink
from cbm4.running.places import Places
from cbm4.running.runs import SILENCE_SECONDS, Run, Terminal, VirtualRun
from cbm4.transports import VirtualBoard

_NAME = re.compile(
    rf"crypto_kem_(.+)_({'|'.join(IMPLEMENTATIONS)})_({'|'.join(firmware.KINDS)})\.(elf|bin)"
)
_force = click.option(
    "--force", is_flag=True, help="Allow an image so large that it overwrites stored keys."
)


@click.command()
@click.argument("path", metavar="IMAGE", type=options.FILE)
@options.platform_option()
@options.compiler_options
@options.iterations_option
@click.option("--clock", type=options.CLOCK, help="In MHz. [default: as in pqm4]")
@click.option("--baud", type=int, default=firmware.DEFAULT_BAUD, show_default=True, metavar="RATE")
def build(
    path: Path, platform: str, opt: str, lto: bool, iterations: int, clock: str | None, baud: int
) -> None:
    """Build the image that its file name describes.

    The name is pqm4's: crypto_kem_<set>_<impl>_<kind>.elf or .bin, in any directory.
    """
    if not (parts := _NAME.fullmatch(path.name)):
        raise InputError(
            f"{path.name} is not of the form crypto_kem_<set>_<impl>_<kind>.elf or .bin, with "
            f"{', '.join(IMPLEMENTATIONS)} for <impl> and {', '.join(firmware.KINDS)} for <kind>"
        )
    name, impl, kind, suffix = parts.groups()
    if kind == "command" and not find_platform(platform).runnable:
        raise InputError(f"there is no command image for {platform}: cbm4 cannot talk to it")
    if kind == "command" and baud != firmware.DEFAULT_BAUD:
        raise InputError("the command image gets its rate from the host")
    chosen = firmware.Options(platform, opt, lto, iterations, int(clock) if clock else None, baud)
    image = firmware.build_image(find_set(name), impl, kind, chosen)
    data = (image.elf if suffix == "elf" else image.bin).read_bytes()
    with files.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        unchanged = path.is_file() and path.stat().st_size == len(data)
        unchanged = unchanged and path.read_bytes() == data
    if not unchanged:
        files.write_files({files.Output(path): data})
    say(str(path))


@click.command()
@click.argument("path", metavar="IMAGE", type=options.INPUT)
@options.platform_option(lambda platform: platform.flasher)
@options.flasher_option
@_force
def flash(path: Path, platform: str, flasher: str | None, force: bool) -> None:
    """Write an ELF or raw image to a real board, and start it."""
    chosen = find_platform(platform)
    image = _load(path, chosen, force)
    note(f"cbm4: {flashers.what_is_replaced(image, chosen)}")
    flashers.flash(image, flasher, chosen)


@click.command()
@click.argument("path", metavar="[IMAGE]", type=options.INPUT, required=False)
@click.option(
    "--timeout", type=click.IntRange(1, 10**6), default=SILENCE_SECONDS, show_default=True,
    metavar="SECONDS", help="The longest silence, in the board's time.",
)  # fmt: skip
@click.option(
    "--baud", type=click.IntRange(1, 10**7), default=firmware.DEFAULT_BAUD, show_default=True,
    metavar="RATE", help="The rate that the image was built for.",
)  # fmt: skip
@click.option(
    "--gdb", type=click.IntRange(0, 65535), metavar="PORT",
    help="Halt the virtual board at its reset, and wait for gdb on this port of 127.0.0.1.",
)  # fmt: skip
@_force
@options.runnable_platform_option
@options.board_options
def run(path: Path | None, timeout: int, gdb: int | None, force: bool, target: Target) -> int:
    """Run an ELF or raw image, print its output and send it standard input.

    The run ends at a line `#`, or when the image exits. A line that begins with ERROR fails it.
    With --uart and no IMAGE, only listen: press the board's reset button.
    """
    if not path and target.uart is None:
        raise InputError("name an image, or with --uart a board to listen to")
    if gdb is not None and target.uart is not None:
        raise InputError("--gdb is for the virtual board; a real one needs st-util or OpenOCD")
    may_overwrite_keys = force or not (target.uart or target.flash_file)
    image = _load(path, find_platform(target.platform), may_overwrite_keys) if path else None
    terminal = Terminal(show, note, timeout)
    with contextlib.ExitStack() as stack:
        link = None if gdb is None else stack.enter_context(contextlib.closing(GdbLink(gdb)))
        board = stack.enter_context(target.board(exact_cycles=True))
        board.set_baud(target.baud)
        if image:
            board.program(image)
        if not (path and image and isinstance(board, VirtualBoard)):
            return int(not Run(board, terminal, listening=not image).passes())
        places = Places(path, image, board.platform)
        if link:
            return int(not DebuggedRun(board, terminal, places, link).passes())
        return int(not VirtualRun(board, terminal, places).passes())


def _load(path: Path, platform: Platform, may_overwrite_keys: bool) -> bytes:
    image, room = load_image(path, platform), len(platform.region("IMAGE"))
    if len(image) > room and not may_overwrite_keys:
        raise InputError(
            f"{path} has {len(image):,} bytes, and past {room:,} it would overwrite the "
            "key store; --force allows that"
        )
    return image


COMMANDS = (build, flash, run)
