"""A size that stops agreeing with the layout behind it stops the build."""

import subprocess
from functools import cache

import pytest

from cbm4.building import toolchain
from cbm4.catalog import find_set
from cbm4.vendor import render

BIKE, HQC, BARE = ("bikel1", "m4f"), ("hqc-1", "m4f"), ("qcmdpc80", "m4f-nocache")
PORTABLE, SPEED = ("bikel1", "portable"), ("bikel1", "m4f-speed")
DENSE, SPARE = "dense_sizes.h", "SPARE_WORDS 118"

# What is vendored, a header, its text, the substitute, the source to compile, and its complaint.
DRIFTS = [
    (BIKE, DENSE, SPARE, "SPARE_WORDS 117", "karatsuba_m4.S", "no room for the records"),
    (BIKE, DENSE, "MOST_WORDS 63", "MOST_WORDS 97", "karatsuba_m4.S", "no room for the records"),
    (PORTABLE, DENSE, SPARE, "SPARE_WORDS 9", "karatsuba_portable.c", "holds_every_halving"),
    (PORTABLE, DENSE, "MOST_WORDS 63", "MOST_WORDS 97", "karatsuba_portable.c", "ends_in_time"),
    (BIKE, DENSE, "MOST_WORDS 63", "MOST_WORDS 62", "poly_product.c", "takes_all_below_toom"),
    (BIKE, DENSE, "28 * CBM4_MIN", "0 * CBM4_MIN", "poly_product.c", "holds_a_ring_product"),
    (BIKE, DENSE, "(n) + 7", "(n) + 3", "poly_product.c", "holds_a_self_reciprocal_product"),
    (SPEED, "transform_sizes.h", "(186 * 315)", "(186 * 63)", "transform.c", "holds_a_product"),
    (SPEED, "transform_sizes.h", "TILES 22", "TILES 11", "transform.c", "tiles_serve_a_group"),
    (BIKE, "gather.h", "WORDS 1024", "WORDS 192", "self_reciprocal_portable.c", "stays_exact"),
    (BIKE, "quotient_sizes.h", "(RING_D) + SELF", "(RING_D) - SELF", "quotient.c", "as_stated"),
    (BIKE, "sparse_count_sizes.h", "BATCH_ROWS 16", "BATCH_ROWS 17", "upc_m4.S", "two groups"),
    (BIKE, "sparse_count_sizes.h", "BATCH_ROWS 16", "BATCH_ROWS 5", "sparse_count_portable.c",
     "add_a_whole_batch"),
    (BIKE, "sponge_sizes.h", "SPONGE_BYTES 208", "SPONGE_BYTES 216", "sha3.c", "sponge_has_its"),
    (BIKE, "mdpc.h", "half[2]", "half[3]", "mdpc.c", "an_error_has_its_stated_size"),
    (BIKE, "sampler.h", "COUNT 1024", "COUNT 133", "mdpc.c", "takes_these_weights"),
    (BIKE, "sizes.h", "_B * 4294967296", "_B * 4294967296 * 256", "flip.c", "slope_fits_a_word"),
    (BIKE, "sizes.h", "((MDPC_D + 1) / 2)", "3", "black_gray.c", "gray_threshold_is_positive"),
    (BIKE, "keccak.h", "LANES 25", "LANES 26", "sha3.c", "holds_the_whole_state"),
    (BIKE, "mdpc_keygen.h", "lists[2]", "lists[3]", "mdpc_keygen.c", "mdpc_keygen_fits"),
    (BIKE, "sizes.h", "4 * (MDPC_T + ", "4 * (", "encaps.c", "enc_workspace_fits"),
    (BIKE, "black_gray.h", "gray;", "gray[2];", "decaps.c", "dec_workspace_fits"),
    (BARE, "sizes.h", "(2 * MDPC_ELEMENT", "(MDPC_ELEMENT", "encaps.c", "enc_workspace_fits"),
    (BARE, "sizes.h", "(3 - QCMDPC", "(2 - QCMDPC", "decaps.c", "dec_workspace_fits"),
    (HQC, "workspace.h", "word[HQC_N1]", "word[HQC_N1 + 8]", "keygen.c", "workspace_has_room"),
    (HQC, "sizes.h", "SEED_BYTES 32", "SEED_BYTES 40", "keygen.c", "g_and_i_give_seeds"),
    (HQC, "sizes.h", "HQC_N2 / 32", "HQC_N2 / 16", "keygen.c", "codeword_fits_in_a_vector"),
    (HQC, "sampler.h", "COUNT 1024", "COUNT 74", "encrypt.c", "takes_this_weight"),
    *(
        (BARE, "bare.h", old, new, "bare_encrypt_nocache.c", complaint)
        for old, new, complaint in (
            ("PK_BYTES 601", "PK_BYTES 600", "public_key_is_that_of_the_kem"),
            ("SK_BYTES 180", "SK_BYTES 182", "secret_key_is_the_lists"),
            ("MESSAGE_BYTES 601", "MESSAGE_BYTES 600", "message_is_one_element"),
            ("CT_BYTES 1202", "CT_BYTES 1201", "ciphertext_is_two_elements"),
            ("words[454]", "words[453]", "block_has_this_layout"),
        )
    ),
]  # fmt: skip


@cache
def vendored(name, impl):
    return render(find_set(name), impl)


@pytest.mark.parametrize("drift", DRIFTS, ids=lambda drift: f"{drift[0][0]}-{drift[-1]}")
def test_it_is_refused(drift, tmp_path):
    what, header, old, new, source, complaint = drift
    files, header = vendored(*what), f"cbm4_{header}"
    assert files[header].count(old) == 1
    for name, text in (files | {header: files[header].replace(old, new)}).items():
        (tmp_path / name).write_text(text)
    stage = "-c" if source.endswith(".S") else "-fsyntax-only"
    command = [toolchain.ARM_GCC, "-mcpu=cortex-m4", "-mthumb", stage, source]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    errors = [line for line in done.stderr.splitlines() if "error:" in line.lower()]
    assert any(complaint in line for line in errors), done.stderr
