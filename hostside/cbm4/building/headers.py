"""Writes the files of a vendored directory that come from templates."""

import re
import textwrap
from pathlib import Path

from cbm4 import __version__
from cbm4.building.descriptions import read_table
from cbm4.building.implementations import THUMB2, find_implementation
from cbm4.building.sets import KemSet
from cbm4.errors import InputError
from cbm4.paths import SOURCES

_TEMPLATES = SOURCES / "common" / "api"
_WORD = re.compile(r"@(\w+)@")
_PUBLISHED = re.compile(r"^#define @PREFIX@_(\w+) @([A-Z0-9_]+)@$", re.MULTILINE)
_FILLED = (
    "README.md", "api.h", "cbm4_config.h", "cbm4_set.h", "cbm4_size_checks.h",
    "cbm4_selftest_answer.h",
)  # fmt: skip
_FORWARDED = ("bytes.h", "compiler.h", "wipe.h")
"""Programs include these without our prefix."""
_SHORT_SIZES = (
    "KEM_PK_BYTES", "KEM_SK_BYTES", "KEM_CT_BYTES", "KEM_SS_BYTES", "MCE_COMPACT_KEY_BYTES",
)  # fmt: skip
"""Programs take these from exchange.h, where the set has them."""
_NO_ANSWER = {"input": "00" * 512, "digest": "00" * 32}


def generated_files(kem: KemSet, impl: str) -> dict[str, str]:
    prefix, macros, impl_name = kem.prefix(impl), kem.macros_of(impl), impl.replace("-", "_")
    words = {"version": __version__, "set": kem.name, "impl": impl, "prefix": prefix}
    words |= {"PREFIX": prefix.upper(), "FAMILY": kem.family.upper()}
    words |= {"impl_name": impl_name, "IMPL": impl_name.upper()}
    words["standing"] = kem.description.standing.strip()
    words["processor"] = "a Cortex-M4" if find_implementation(impl).runs_on(THUMB2) else "x86-64"
    words["placement"] = words["placement_comment"] = ""
    if find_implementation(impl).secret_ram_addresses:
        rule = _read(_TEMPLATES / "one_bank.txt.in").strip()
        words["placement"] = f"\n\n{rule}"
        words["placement_comment"] = f"\n *\n{textwrap.indent(rule, ' * ')}"
    words["unchecked"] = "\n".join(f"- {b.text}" for b in kem.description.unchecked) or "- nothing"
    words["capabilities"] = "\n".join(
        f"#ifndef {name}\n#define {name} 1\n#endif"
        if name in kem.option_macros
        else f"#define {name} {value}"
        for name, value in kem.capabilities(impl).items()
    )
    if features := find_implementation(impl).cpu_features:
        words["capabilities"] += f'\n#define CBM4_CPU_FEATURES "{",".join(features)}"'

    def fill(template: str, **more: str) -> str:
        known = words | more
        return _WORD.sub(lambda m: known[m[1]] if m[1] in known else str(macros[m[1]]), template)

    parts = "".join(_read(part) + "\n" for part in sorted(kem.directory.glob("api/*.h.in")))
    template = _read(_TEMPLATES / "public.h.in").replace("@family_api@", parts)
    seeded_enc = "KEM_ENC_COIN_BYTES" in macros
    template = template.replace("@enc_derand@", _read(_TEMPLATES / "enc_derand.h.in") * seeded_enc)
    if unchecked := set(_WORD.findall(_PUBLISHED.sub("", template))) - words.keys():
        raise InputError(
            f"{kem.family}'s header has {', '.join(sorted(unchecked))} where no assertion checks "
            "it; write `#define @PREFIX@_NAME @MACRO@`"
        )
    words |= _size_checks(prefix, _PUBLISHED.findall(template))
    words["short_sizes"] = "\n".join(
        f"#define {macro} CBM4_SHORT({prefix.upper()}_{name})"
        for name, macro in _PUBLISHED.findall(template)
        if macro in _SHORT_SIZES
    )
    words["forget_short_names"] = "\n".join(
        f"#undef {name}" for name in ("CBM4_NAME", "CBM4_SET_NAME", *_SHORT_SIZES)
    )
    for group in ("stream", "compact"):
        words[f"has_{group}"] = str(int(group in kem.description.calls))
    public = fill(template)
    names = dict.fromkeys(re.findall(rf"\b{prefix}_(crypto_kem_\w+)", public))
    words["nist_names"] = "\n".join(f"#define {name} {prefix}_{name}" for name in names)
    words |= _neutral_names(prefix, [name for name, _ in _PUBLISHED.findall(template)])
    words |= _selftest_answer(kem)

    files = {f"{prefix}.h": public}
    for name in _FILLED:
        files[name] = fill(_read(_TEMPLATES / f"{name}.in"))
    forwarding = _read(_TEMPLATES / "forwarding.h.in")
    return files | {name: fill(forwarding, header=name) for name in _FORWARDED}


def _size_checks(prefix: str, published: list[tuple[str, str]]) -> dict[str, str]:
    """The assertions of cbm4_size_checks.h, in its two groups."""
    groups = {"size_checks": "", "checks_of_sums": ""}
    for name, macro in published:
        is_sum = name.endswith("_STACK_BYTES") or name.startswith("SELFTEST_")
        groups["checks_of_sums" if is_sum else "size_checks"] += (
            f"CBM4_STATIC_ASSERT({prefix.upper()}_{name} == {macro}, {name}_is_as_vendored);\n"
        )
    return groups


def _neutral_names(prefix: str, constants: list[str]) -> dict[str, str]:
    """The lines of api.h that name the published constants without the set."""

    def define(name: str, constant: str) -> str:
        return f"#define {name} {prefix.upper()}_{constant}"

    coins = define("CRYPTO_ENCCOINBYTES", "ENC_COIN_BYTES") + "\n"
    stacks = (name for name in constants if name.endswith("_STACK_BYTES"))
    return {
        "enc_coin_name": coins * ("ENC_COIN_BYTES" in constants),
        "stack_names": "\n".join(define(f"CRYPTO_{name}", name) for name in stacks),
        "constant_names": "\n".join(define(f"{prefix}_{name}", name) for name in constants),
    }


def _selftest_answer(kem: KemSet) -> dict[str, str]:
    """A new set has zeros, and so fails its self-test, until `make generate` has run it."""
    path = kem.directory / "selftest.toml"
    answer = (read_table(path) if path.exists() else {}).get(kem.name, _NO_ANSWER)
    return {
        f"selftest_{part}": textwrap.fill(
            ", ".join(f"0x{byte:02X}" for byte in bytes.fromhex(digits)),
            width=100,
            initial_indent="    ",
            subsequent_indent="    ",
        )
        for part, digits in answer.items()
    }


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
