/* What QC-MDPC and BIKE derive alike from a set's header, which chooses:
 *   MDPC_R  the size of each of the two circulant blocks
 *   MDPC_D  the weight of each of h_0 and h_1
 *   MDPC_T  the weight of an error
 * Integer arithmetic only. */
#ifndef CBM4_MDPC_SIZES_H
#define CBM4_MDPC_SIZES_H

#define RING_R MDPC_R
#define RING_D MDPC_D

#include "quotient_sizes.h"
#include "round_trip_sizes.h"
#include "sparse_count_sizes.h"
#include "sponge_sizes.h"

#define MDPC_SECRET_BYTES 32 /* of a seed, a hash and the rejection secret sigma */
#define MDPC_ELEMENT_BYTES (4 * RING_WORDS)
#define MDPC_ERROR_SCRATCH_WORDS SPARSE_ADD_SCRATCH_WORDS(MDPC_T)

/* The sizes of both flip_blocks, and of a flip_decoder. */
#define FLIP_PLAN_OFFSET CBM4_BY_MEMORY(0, FACTOR_WORDS(MDPC_D))
#define FLIP_SCRATCH_WORDS CBM4_MAX(COUNT_SCRATCH_WORDS, FACTOR_SCRATCH_WORDS)
#define FLIP_KEY_BYTES (8 * (FLIP_PLAN_OFFSET + SPARSE_PLAN_WORDS(MDPC_D)))
#define FLIP_DECODER_BYTES (4 * (COUNT_SYNDROME_WORDS + FLIP_SCRATCH_WORDS))

#define KEM_PK_BYTES RING_BYTES
#define KEM_SS_BYTES MDPC_SECRET_BYTES
#define KEM_KEYPAIR_COIN_BYTES (2 * MDPC_SECRET_BYTES)

#define KEM_KEYPAIR_WORKSPACE_BYTES \
    (4 * (2 * MDPC_D + RING_WORDS + RING_WORDS % 2 + RING_QUOTIENT_SCRATCH_WORDS))
#define KEM_KEYPAIR_FRAME_BYTES CBM4_BY_MEMORY(768, 800)

#define MDPC_CHECK_SCRATCH_WORDS CBM4_MAX(SPARSE_SCRATCH_WORDS, SPARSE_ADD_SCRATCH_WORDS(MDPC_D))
#define KEM_CHECK_WORKSPACE_BYTES \
    (2 * MDPC_ELEMENT_BYTES + 4 * (MDPC_D + SPARSE_PLAN_WORDS(MDPC_D) + MDPC_CHECK_SCRATCH_WORDS))
#define KEM_CHECK_FRAME_BYTES 640

#endif
