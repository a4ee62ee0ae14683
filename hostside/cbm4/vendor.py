"""Makes the flat, self-contained directory of one set. Every build starts from one.

A module is a header `x.h` with any of `x.c` and the variants below. A directory gets all modules
of its family, and those of `common` that they include.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from cbm4 import __version__
from cbm4.catalog import KemSet
from cbm4.errors import InputError
from cbm4.paths import SOURCES

_COMMON = SOURCES / "common"
_FIRMWARE_FOLDERS = {"hal", "harness", "keystore"}
_ENTRY_POINTS = ("kem.h", "nist.h")
_VARIANTS = {
    "portable": ("portable",),
    "m4f": ("m4", "portable"),
    "m4f-nocache": ("nocache", "m4", "portable"),
}
"""File name endings by preference: `x_m4.S` takes the place of its twin `x_portable.c`."""
_SOURCE_NAME = re.compile(r"(?P<module>.+?)(_(?P<variant>portable|m4|nocache))?\.[cS]")
_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
CALLS = ("keypair", "enc", "dec")
_WRAPPER_STACK = 96
_PORTABLE_WIPE_STACK = 4096
"""What common/wipe_portable.c clears on a 32-bit target."""
_MANIFEST = "cbm4_files.txt"


def render(kem: KemSet, impl: str) -> dict[str, str]:
    """The text of each file of the directory, by name."""
    files = _generated_files(kem, impl)
    files["LICENSE"] = _read(SOURCES / "LICENSE")
    family = _index([kem.directory, kem.directory / "m4", kem.directory / "sets"])
    available = _index(_library_folders()) | family
    sources = _chosen_sources(available, impl)
    pending = [kem.header.name, "sizes.h", *_ENTRY_POINTS]
    pending += [name for names in sources.values() for name in names if name in family]
    while pending:
        name = pending.pop()
        if name in available and name not in files:
            files[name] = _read(available[name])
            pending += _INCLUDE.findall(files[name]) + sources.get(Path(name).stem, [])
    return dict(sorted(files.items()))


def stack_bytes(kem: KemSet, impl: str, call: str) -> int:
    """The most stack that one of the NIST `CALLS` takes on a Cortex-M4, at -Os and above."""
    macros, name = kem.macros_of(impl), f"KEM_{call.upper()}"
    frames = _PORTABLE_WIPE_STACK if impl == "portable" else macros[f"{name}_FRAME_BYTES"]
    return macros[f"{name}_WORKSPACE_BYTES"] + frames + _WRAPPER_STACK


def shared_sources(files: Mapping[str, str]) -> list[str]:
    """Those sources of a directory that one copy of serves every set, with CBM4_SHARE_COMMON."""
    sources = (parts for name in files if (parts := _SOURCE_NAME.fullmatch(name)))
    return [s[0] for s in sources if "CBM4_SHARED_NAME" in files.get(f"{s['module']}.h", "")]


def vendor(kem: KemSet, impl: str, destination: Path) -> None:
    """Writes the directory. An earlier one at that place is replaced; other files are kept."""
    files = render(kem, impl)
    try:
        earlier = _earlier_files(destination)
        foreign = [n for n in files if n not in earlier and (destination / n).exists()]
        if foreign:
            raise InputError(
                f"{destination} already has {', '.join(foreign)}, which cbm4 did not write; "
                "choose an empty directory"
            )
        destination.mkdir(parents=True, exist_ok=True)
        for name in earlier - files.keys():
            (destination / name).unlink(missing_ok=True)
        listing = "".join(f"{name}\n" for name in files)
        for name, text in {_MANIFEST: listing, **files}.items():
            path, content = destination / name, text.encode()
            if not path.exists() or path.read_bytes() != content:  # spares the user a rebuild
                path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write to {destination}: {error.strerror}") from error


def _earlier_files(destination: Path) -> set[str]:
    manifest = destination / _MANIFEST
    if not manifest.is_file():
        return set()
    listed = manifest.read_text(encoding="utf-8-sig", errors="replace").split()
    return {path.name for path in destination.iterdir()} & set(listed)


def _generated_files(kem: KemSet, impl: str) -> dict[str, str]:
    prefix = kem.prefix(impl)
    words = {"version": __version__, "set": kem.name, "impl": impl, "prefix": prefix}
    words |= {"PREFIX": prefix.upper(), "FAMILY": kem.family.upper()}
    words |= {f"{call}_stack": str(stack_bytes(kem, impl, call)) for call in CALLS}
    words["standing"] = _read(kem.directory / "standing.md").strip()
    words["impl_name"] = impl.replace("-", "_")
    words["IMPL"] = words["impl_name"].upper()
    macros = kem.macros_of(impl)

    def fill(template: Path) -> str:
        return re.sub(
            r"@(\w+)@", lambda m: words[m[1]] if m[1] in words else str(macros[m[1]]),
            _read(template),
        )  # fmt: skip

    parts = sorted(kem.directory.glob("api/*.h.in"))
    words["family_api"] = "".join(fill(part) + "\n" for part in parts)
    public = fill(_COMMON / "public.h.in")
    names = dict.fromkeys(re.findall(rf"\b{prefix}_(crypto_kem_\w+)", public))
    words["nist_names"] = "\n".join(f"#define {name} {prefix}_{name}" for name in names)
    return {
        f"{prefix}.h": public,
        "README.md": fill(_COMMON / "README.md.in"),
        "api.h": fill(_COMMON / "api.h.in"),
        "cbm4_config.h": fill(_COMMON / "cbm4_config.h.in"),
    }


def _library_folders() -> list[Path]:
    folders = (path for path in _COMMON.rglob("*") if path.is_dir())
    return [
        _COMMON,
        *(path for path in folders if path.relative_to(_COMMON).parts[0] not in _FIRMWARE_FOLDERS),
    ]


def _index(folders: Iterable[Path]) -> dict[str, Path]:
    return {path.name: path for folder in folders for path in folder.glob("*.*")}


def _chosen_sources(available: Mapping[str, Path], impl: str) -> dict[str, list[str]]:
    """By module, the names of the sources that this implementation compiles."""
    modules: dict[str, dict[str | None, list[str]]] = {}
    for name in available:
        if parts := _SOURCE_NAME.fullmatch(name):
            modules.setdefault(parts["module"], {}).setdefault(parts["variant"], []).append(name)
    return {
        module: variants.get(None, [])
        + next((variants[v] for v in _VARIANTS[impl] if v in variants), [])
        for module, variants in modules.items()
    }


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
