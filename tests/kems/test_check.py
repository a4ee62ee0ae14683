"""crypto_kem_check: damage in every field of every family's keys, and what the check reveals."""

import ctypes
import itertools
import random
import struct
from functools import cache

import pytest

from cbm4.building import toolchain
from cbm4.building.implementations import find_implementation
from cbm4.catalog import find_set
from cbm4.emulator.core import Buffer
from cbm4.measure.comparison import FLASH, FLOW, RAM
from cbm4.vendor import render
from support import kems
from support.cores import core
from support.host import RANDOMBYTES, Callback, Transfer, env, host_kem, memory

OK, CANCELLED, KEY, PAIR, SOURCE = 0, -3, -7, -17, -32
MCELIECE = "mceliece348864f"
EVERY_SET = kems.sets(kems.SMALLEST)


@cache
def pair(name, seed=0):
    return host_kem(name).keypair(random.Random(seed).randbytes)[1:]


def check(name, pk, sk):
    return host_kem(name).function("crypto_kem_check")(pk and memory(pk), memory(sk))


def flip(data, *bits):
    changed = bytearray(data)
    for bit in bits:
        changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def seedless(sk):
    return bytes(32) + sk[32:]


def fields(kem):
    """The bits of each field of a secret key, by the layouts of the specifications."""
    m = kem.macros
    match kem.family:
        case "hqc":
            sizes = {"seed_ek": 32, "s": m["RING_BYTES"], "seed_dk": 32, "sigma": m["HQC_K"]}
            sizes["seed_kem"] = 32
        case "bike":
            sizes = dict.fromkeys(("list 0", "list 1"), 4 * m["MDPC_D"])
            sizes |= dict.fromkeys(("h0", "h1", "pk"), m["RING_BYTES"]) | {"sigma": 32}
        case "qcmdpc":
            sizes = dict.fromkeys(("list 0", "list 1"), 2 * m["MDPC_D"]) | {"sigma": 32}
        case "mceliece":
            sizes = {"seed": 32, "pivots": 8, "g": 2 * m["MCE_T"]}
            sizes |= {"control": (2 * m["MCE_M"] - 1) * m["MCE_Q"] // 16, "s": m["MCE_N"] // 8}
    assert sum(sizes.values()) == kem.sk_bytes
    found, start = {}, 0
    for name, size in sizes.items():
        found[name], start = range(start, start + 8 * size), start + 8 * size
    return found


def some(bits, count=6):
    """The ends, where any padding is, and a few more."""
    return [bits[0], bits[-8], bits[-1], *random.Random(1).sample(bits, count)]


@pytest.mark.parametrize("name", EVERY_SET)
def test_a_flip_in_any_field_is_found_or_is_one_that_we_name(name):
    kem, (pk, sk) = find_set(name), pair(name)
    assert check(name, pk, sk) == check(name, None, sk) == OK
    named = " ".join(part.text for part in kem.description.unchecked if part.holds_for(sk, True))
    for field, bits in fields(kem).items():
        verdicts = {check(name, pk, flip(sk, bit)) for bit in some(bits, 3)}
        alone = {check(name, None, flip(sk, bit)) for bit in some(bits)}
        if field == "sigma" and kem.family != "hqc":
            assert verdicts == alone == {OK} and "sigma" in named
        elif kem.family == "qcmdpc":
            assert verdicts == {KEY, PAIR} and alone == {KEY, OK}, field
        else:
            assert verdicts == alone == {KEY}, field


@pytest.mark.parametrize("name", EVERY_SET)
def test_any_other_public_key_is_a_mismatch(name):
    pk, sk = pair(name)
    others = [flip(pk, bit) for bit in some(range(8 * len(pk)))]
    # In McEliece two flips in one row escape the codeword of all ones.
    others += [flip(pk, 0, 1), pair(name, 1)[0], bytes(len(pk)), b"\xff" * len(pk)]
    assert {check(name, other, sk) for other in others} == {PAIR}


@pytest.mark.parametrize("byte", [b"\x00", b"\xff"], ids=["zeros", "erased"])
@pytest.mark.parametrize("name", EVERY_SET)
def test_blank_memory_is_no_key(name, byte):
    pk, sk = pair(name)
    assert check(name, None, byte * len(sk)) == check(name, byte * len(pk), byte * len(sk)) == KEY


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in kems.SMALLEST if name != MCELIECE])
def test_every_single_flip_of_a_pair(name):
    kem, (pk, sk) = find_set(name), pair(name)
    missed = [bit for bit in range(8 * len(sk)) if check(name, pk, flip(sk, bit)) == OK]
    assert missed == ([] if kem.family == "hqc" else list(fields(kem)["sigma"]))
    assert {check(name, flip(pk, bit), sk) for bit in range(8 * len(pk))} == {PAIR}


@pytest.mark.parametrize(("name", "code"), [("bikel1", "I"), ("qcmdpc80", "H")])
def test_positions_may_come_in_any_order_but_not_twice_or_out_of_range(name, code):
    macros, (pk, sk) = find_set(name).macros, pair(name)
    layout = struct.Struct(f"<{macros['MDPC_D']}{code}")
    first, second, *rest = layout.unpack_from(sk)

    def verdict(*positions):
        return check(name, pk, layout.pack(*positions, *rest) + sk[layout.size :])

    assert verdict(second, first) == OK
    assert verdict(first, first) == verdict(first, second + macros["MDPC_R"]) == KEY


# ---- Classic McEliece ----


def test_moved_pivots_are_found():
    sk = pair(MCELIECE)[1]
    pivots = int.from_bytes(sk[32:40], "little")
    assert check(MCELIECE, None, flip(sk, 256 + pivots.bit_length() - 1, 256 + 63)) == KEY


@pytest.mark.slow
def test_a_key_with_swapped_columns_is_not_of_a_plain_set():
    swapped = next(sk for n in range(9) if (sk := pair(MCELIECE, n)[1])[36:40] != bytes(4))
    assert check("mceliece348864", None, swapped) == KEY


@pytest.mark.parametrize("name", kems.sets([MCELIECE], lambda kem: kem.family == "mceliece"))
def test_a_key_without_a_seed_is_checked_by_its_structure(name):
    bits, pk, sk = fields(find_set(name)), pair(name)[0], seedless(pair(name)[1])
    assert check(name, pk, sk) == check(name, None, sk) == OK
    for bit in (bits["seed"][9], bits["pivots"][0], bits["g"][0], bits["g"][-1]):
        assert check(name, None, flip(sk, bit)) == KEY
    assert check(name, None, flip(sk, bits["control"][0], bits["s"][0])) == OK
    # The last layer's first bit swaps two elements of the support. Others may swap two unused ones.
    swap = bits["control"][-find_set(name).macros["MCE_Q"] // 2]
    assert check(name, pk, flip(sk, swap)) == PAIR


def times(a, b):
    """In GF(2^12)."""
    product = 0
    for bit in reversed(range(12)):
        product = product << 1 ^ 0x1009 * (product >> 11) ^ a * (b >> bit & 1)
    return product


def test_a_square_is_not_irreducible_though_it_has_no_root():
    def value(polynomial, x):
        total = 0
        for coefficient in reversed(polynomial):
            total = times(total, x) ^ coefficient
        return total

    rng = random.Random(2)
    while True:
        half = [*(rng.randrange(4096) for _ in range(32)), 1]
        if all(value(half, x) for x in range(4096)):
            break
    square = b"".join(struct.pack("<HH", times(c, c), 0) for c in half[:-1])
    sk = seedless(pair(MCELIECE)[1])
    assert check(MCELIECE, None, sk[:40] + square + sk[168:]) == KEY


@pytest.mark.slow
def test_a_flip_in_every_row_and_every_column():
    macros, (pk, sk) = find_set(MCELIECE).macros, pair(MCELIECE)
    rows, columns = macros["MCE_PK_ROWS"], macros["MCE_PK_COLUMNS"]
    bits = (column % rows * columns + column for column in range(columns))
    assert {check(MCELIECE, flip(pk, bit), sk) for bit in bits} == {PAIR}


def test_a_public_key_in_pieces():
    host, (pk, sk) = host_kem(MCELIECE), pair(MCELIECE)

    def verdict(data):
        asked = []

        def read(_, out, length):
            piece = data[sum(asked) :][:length]
            asked.append(length)
            ctypes.memmove(out, piece, len(piece))
            return len(piece) != length

        source, workspace = Callback(Transfer(read)), host.workspace("check")
        status = host.function("check_from_source")(
            ctypes.byref(source), memory(sk), workspace, None
        )
        assert not any(workspace.raw) and set(asked) == {340}
        return status

    assert [verdict(key) for key in (pk, flip(pk, 12345), pk[:-1])] == [OK, PAIR, SOURCE]


# ---- The rules of every call ----


@pytest.mark.parametrize("name", kems.SMALLEST)
def test_cancelling_is_no_verdict(name):
    host, (pk, sk) = host_kem(name), pair(name)
    workspace, cancel = host.workspace("check"), env(progress=lambda _: True)
    assert host.function("check")(pk, sk, workspace, ctypes.byref(cancel)) == CANCELLED
    assert not any(workspace.raw)


def assert_alike(name, impl, cases):
    cpu = core(name, impl, trace=True)
    runs = [
        cpu.call("crypto_kem_check", Buffer(pk, in_flash=True) if pk else 0, Buffer(sk))
        for pk, sk, _ in cases
    ]
    assert [run.status for run in runs] == [status for _, _, status in cases]
    hidden = find_implementation(impl).secret_ram_addresses
    channels = (FLOW, FLASH) if hidden else (FLOW, FLASH, RAM)
    assert len({tuple(run.trace[channel] for channel in channels) for run in runs}) == 1
    assert len({(run.dead_stack, run.scratch_registers) for run in runs if run.status == KEY}) <= 1
    promised = find_set(name).macros_of(impl)["KEM_CHECK_STACK_BYTES"]
    assert max(len(run.dead_stack) for run in runs) <= promised


@pytest.mark.parametrize(
    ("name", "impl"),
    [
        pytest.param(
            name, impl, marks=pytest.mark.slow if name == MCELIECE or impl != "m4f" else ()
        )
        for name, impl in kems.SMALLEST_BUILDS
    ],
)
def test_traces_are_equal_whatever_the_keys_and_the_verdict(name, impl):
    (pk, sk), (other_pk, other_sk) = pair(name), pair(name, 1)
    damaged = [(pk, flip(sk, 15), KEY), (other_pk, flip(other_sk, 319), KEY)]
    assert_alike(
        name, impl, [(pk, sk, OK), (other_pk, other_sk, OK), (pk, other_sk, PAIR), *damaged]
    )


@pytest.mark.parametrize(
    "name", kems.sets(where=lambda kem: kem.name in kems.SMALLEST or kems.is_larger(kem))
)
def test_progress_is_reported_often_enough(name):
    cpu, (pk, sk) = core(name), pair(name)
    size = find_set(name).macros_of("m4f")["KEM_CHECK_WORKSPACE_BYTES"] + 7
    # With randombytes as the progress callback, an event arrives as a draw.
    callbacks = struct.pack("<III", 0, cpu.symbols["randombytes"] | 1, 0)
    for key in (sk, seedless(sk)) if find_set(name).family == "mceliece" else (sk,):
        times = [0]

        def note(_, times=times):
            times.append(cpu.counters.cycles)
            return b""

        run = cpu.call(
            "check", Buffer(pk, in_flash=True), key, Buffer.blank(size), callbacks, random=note
        )
        print(name, run.cycles)
        assert run.status == OK
        assert max(b - a for a, b in itertools.pairwise([*times, run.cycles])) <= 10_000_000


@pytest.mark.slow
def test_traces_are_equal_without_a_seed():
    first, second = (seedless(pair(MCELIECE, seed)[1]) for seed in range(2))
    assert_alike(
        MCELIECE, "m4f", [(None, first, OK), (None, second, OK), (None, flip(first, 320), KEY)]
    )


@pytest.mark.parametrize("name", kems.sets(["hqc-1"], lambda kem: kem.name in kems.SMALLEST))
def test_a_program_that_does_not_call_it_has_none_of_it(name):
    main = """#include "api.h"
    uint8_t *volatile b;
    int main(void) {
        return crypto_kem_keypair(b, b) | crypto_kem_enc(b, b, b) | crypto_kem_dec(b, b, b);
    }
    """
    files = render(find_set(name), "m4f") | RANDOMBYTES | {"main.c": main}
    flags = ["-Os", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]
    arguments = [*toolchain.CORTEX_M4, *flags, "--specs=nosys.specs", *toolchain.sources_in(files)]
    image = toolchain.build("plain.elf", files, toolchain.ARM_GCC, arguments)
    symbols = toolchain.run(["arm-none-eabi-nm", image])
    assert "kem_dec" in symbols
    assert not [
        w for w in ("_check", "selftest", "coins", "rederive", "mask_blocks") if w in symbols
    ]
