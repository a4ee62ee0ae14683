/* Everything that follows from a set's header, which chooses the code (see mdpc_sizes.h) and:
 *   BIKE_THRESHOLD_A, _B  the threshold is (A + B * |syndrome|) / 10^8, rounded down
 * Assembly sources and the host tools read this file too, so it holds integer arithmetic only. */
#ifndef CBM4_BIKE_SIZES_H
#define CBM4_BIKE_SIZES_H

/* Rounded up to 32 fractional bits, they give the same threshold for every weight up to r. */
#define FLIP_SLOPE ((BIKE_THRESHOLD_B * 4294967296 + 99999999) / 100000000)
#define FLIP_OFFSET ((BIKE_THRESHOLD_A * 4294967296 + 99999999) / 100000000)
#define FLIP_LEAST ((MDPC_D + 1) / 2)

#include "mdpc_sizes.h"

/* Offsets in the secret key, which begins with the 32-bit positions of h_0 and h_1. */
#define BIKE_SK_PACKED (8 * MDPC_D)
#define BIKE_SK_PK (BIKE_SK_PACKED + 2 * RING_BYTES)
#define BIKE_SK_SIGMA (BIKE_SK_PK + RING_BYTES)

#define KEM_SK_BYTES (BIKE_SK_SIGMA + MDPC_SECRET_BYTES)
#define KEM_CT_BYTES (RING_BYTES + MDPC_SECRET_BYTES)
#define KEM_ENC_COIN_BYTES (2 * MDPC_SECRET_BYTES)

#define KEM_ENC_WORKSPACE_BYTES                                       \
    (CBM4_SPONGE_BYTES + 2 * MDPC_SECRET_BYTES + MDPC_ELEMENT_BYTES + \
     4 * (MDPC_T + FACTOR_WORDS(MDPC_T) + FACTOR_AREA_WORDS))
#define KEM_ENC_FRAME_BYTES CBM4_BY_MEMORY(640, 736)

#define KEM_DEC_WORKSPACE_BYTES (6 * MDPC_ELEMENT_BYTES + FLIP_KEY_BYTES + FLIP_DECODER_BYTES)
#define KEM_DEC_FRAME_BYTES CBM4_BY_MEMORY(640, 800)

#endif
