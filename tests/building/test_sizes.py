"""The numbers that Python publishes are those that the compiler derives."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbm4.building import toolchain
from cbm4.building.macros import Macros
from cbm4.catalog import all_sets, find_set
from cbm4.vendor import vendor


def complaints(directory, *flags):
    command = ["gcc", "-fsyntax-only", *flags, "kem.c"]
    return subprocess.run(
        command, cwd=directory, capture_output=True, text=True, check=False
    ).stderr


@pytest.mark.parametrize("kem", all_sets(), ids=lambda kem: kem.name)
def test_every_published_number_is_asserted_and_holds(kem, tmp_path):
    for impl in kem.implementations:
        vendor(kem, impl, tmp_path)
        public = (tmp_path / f"{kem.prefix(impl)}.h").read_text()
        asserted = re.findall(r"ASSERT\((\w+) ==", (tmp_path / "cbm4_size_checks.h").read_text())
        assert sorted(re.findall(r"#define (\w+) \d", public)) == sorted(asserted)
        assert complaints(tmp_path) == ""


def test_a_macro_that_would_overrun_the_workspace_does_not_compile(tmp_path):
    vendor(find_set("bikel1"), "m4f", tmp_path)
    assert "DEC_WORKSPACE_BYTES_is_as_vendored" in complaints(tmp_path, "-DCOUNT_WALK_ROWS=16")


@pytest.mark.parametrize("constant", ["DEC_STACK_BYTES", "SELFTEST_WORKSPACE_BYTES"])
def test_a_wrong_sum_does_not_compile(tmp_path, constant):
    vendor(find_set("bikel1"), "m4f", tmp_path)
    header = tmp_path / "cbm4_bikel1_m4f.h"
    header.write_text(re.sub(rf"(#define \w+_{constant}) ", r"\1 1", header.read_text()))
    assert f"{constant}_is_as_vendored" in complaints(tmp_path)


def test_an_ifdef_round_a_constant_is_followed_or_does_not_compile(tree):
    sizes = "crypto_kem/bike/sizes.h"
    for condition in ("CBM4_ARCH_THUMB2", "__GNUC__"):  # Python knows the first only
        old = '#include "mdpc_sizes.h"'
        rows = f"#undef COUNT_WALK_ROWS\n#define COUNT_WALK_ROWS {len(condition)}"
        tree.replace(sizes, old, f"#ifdef {condition}\n{rows}\n#endif\n{old}")
        assert tree.cbm4("vendor bikel1 kem").returncode == 0
        assert bool(complaints(tree.root / "kem")) == (condition == "__GNUC__")


CONDITIONS = st.recursive(
    st.sampled_from(["0", "A", "B", "defined(A)", "defined C", "A + 1 < B", "B / A == 2"]),
    lambda inner: st.one_of(
        inner.map("!({})".format),
        st.tuples(inner, st.sampled_from(["&&", "||"]), inner).map(" ".join),
    ),
    max_leaves=4,
)


@given(st.tuples(*[CONDITIONS] * 4))
def test_conditionals_are_read_as_the_preprocessor_reads_them(tmp_path_factory, conditions):
    header = tmp_path_factory.mktemp("conditions") / "x.h"
    header.write_text(
        "#define B 5\n#if {}\n#if {}\n#define X 1\n#else\n#define X 2\n#endif\n"
        "#elif {}\n#define X 3\n#elif {}\n#define X 4\n#else\n#define X 5\n#endif\nX\n".format(
            *conditions
        )
    )
    wanted = int(toolchain.run(["gcc", "-E", "-P", "-DA=2", header]))
    assert Macros([header], {}, {"A": 2})["X"] == wanted
