"""Runs compilers, and keeps what they build in the cache."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from cbm4.errors import Cbm4Error
from cbm4.paths import cache_directory

ARM_GCC = "arm-none-eabi-gcc"
CORTEX_M4 = ("-mcpu=cortex-m4", "-mthumb")
HARD_FLOAT = ("-mfloat-abi=hard", "-mfpu=fpv4-sp-d16")
WARNINGS = ("-std=gnu99", "-Wall", "-Wextra", "-Wshadow")

Files = Mapping[str, str | bytes]
"""Contents by relative path."""


def host_compiler() -> str:
    return os.environ.get("CC", "cc")


def run(command: Sequence[str | Path], directory: Path | None = None) -> str:
    """Runs a tool and returns its standard output."""
    try:
        done = subprocess.run(
            command, cwd=directory, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise Cbm4Error(f"cannot run {command[0]}: {error.strerror}; is it installed?") from error
    if done.returncode:
        raise Cbm4Error(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def build(output: str, files: Files, compiler: str, arguments: Sequence[str]) -> Path:
    """Lays `files` out in a directory of the cache, and there runs `compiler arguments -o output`.

    The result is reused while the files, the arguments and the compiler's version stay the same.
    The sources stay beside it, for debuggers.
    """
    contents = {n: c.encode() if isinstance(c, str) else c for n, c in sorted(files.items())}
    key = repr((output, contents, compiler, _version(compiler), tuple(arguments)))
    directory = cache_directory() / hashlib.sha256(key.encode()).hexdigest()[:24]
    if (directory / output).exists():
        return directory / output
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix="partial-", dir=directory.parent))
    except OSError as error:
        raise Cbm4Error(
            f"cannot use {directory.parent} as the build cache: {error.strerror}; set CBM4_CACHE"
        ) from error
    try:
        for name, content in contents.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        run([compiler, f"-fdebug-prefix-map={scratch}=.", *arguments, "-o", output], scratch)
        _publish(scratch, directory, output)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return directory / output


def sources_in(files: Files) -> list[str]:
    return [name for name in files if name.endswith((".c", ".S"))]


def _publish(scratch: Path, directory: Path, output: str) -> None:
    try:
        scratch.rename(directory)
    except OSError:
        # Another process built the same meanwhile, or only the output had been deleted.
        (scratch / output).replace(directory / output)


@cache
def _version(compiler: str) -> str:
    return run([compiler, "--version"])
