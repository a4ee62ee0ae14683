/* The memory of encapsulation. Part of sizes.h. */
#ifndef CBM4_MCELIECE_ENCAPS_SIZES_H
#define CBM4_MCELIECE_ENCAPS_SIZES_H

#include "sponge_sizes.h"

/* One draw is t words if all of them are positions (n = q), else 2t. */
#define MCE_DRAW_WORDS ((2 - MCE_N / MCE_Q) * MCE_T)
/* The power of two that holds a draw. */
#define MCE_DRAW_SLOTS (128 * ((MCE_DRAW_WORDS + 127) / 128))
/* t, padded to a multiple of 8. */
#define MCE_POSITIONS (8 * ((MCE_T + 7) / 8))

/* Rows this far apart have the same alignment: 1, or 4 if a row has an odd number of bytes. */
#define MCE_ROW_PERIOD (1 + 3 * (MCE_PK_ROW_BYTES % 2))

#define MCE_SYNDROME_WORDS ((MCE_PK_ROWS + 31) / 32)
/* The error vector, with room for its last k bits to begin at any byte of a word. */
#define MCE_SPLIT_ERROR_WORDS (MCE_SYNDROME_WORDS + (MCE_PK_ROW_BYTES + 6) / 4)

/* The `encapsulation` of encaps.h: a header, the error, and a draw or a syndrome and a sponge. */
#define MCE_STREAM_BYTES                          \
    (16 + 8 * ((MCE_SPLIT_ERROR_WORDS + 1) / 2) + \
     CBM4_MAX(2 * MCE_DRAW_SLOTS, 8 * ((MCE_SYNDROME_WORDS + 1) / 2) + CBM4_SPONGE_BYTES))

#define KEM_ENC_WORKSPACE_BYTES MCE_STREAM_BYTES
#define KEM_ENC_FRAME_BYTES 592

/* The orders in which a stream takes the key. */
#define MCE_ORDER_ROWS 0
#define MCE_ORDER_COLUMNS 1

/* Bounds the frames below a call that feeds a stream. */
#define MCE_FEED_FRAME_BYTES 256

#endif
