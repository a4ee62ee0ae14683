/* The compact key, format version 1. Integers are little-endian.
 *
 *   offset  bytes
 *   0       8      "cbm4mcck"
 *   8       4      the format version
 *   12      12     m, n and t
 *   24      8      zero
 *   32             the standard secret key
 *   then           MCE_BLOCKS blocks of M^-1 as key_rows.h has them, for the M of parity_check.h */
#ifndef CBM4_MCELIECE_COMPACT_H
#define CBM4_MCELIECE_COMPACT_H

#include "cbm4.h"
#include "cbm4_config.h"

/* Writes all that comes before M^-1. Returns CBM4_OK or CBM4_ERROR_SINK. */
#define compact_begin CBM4_NAME(compact_begin)
int compact_begin(const cbm4_sink *sink, const uint8_t *sk);

/* Returns CBM4_ERROR_KEY if `sk`, from compact_secret_key, is null, CBM4_ERROR_LENGTH if the range
 * does not end by `limit`, and else CBM4_OK. */
#define compact_check_range CBM4_NAME(compact_check_range)
int compact_check_range(const uint8_t *sk, size_t first, size_t count, size_t limit);

/* Writes a column of the public key, given with its padding and with a word to spare. It uses
 * `column` up. Returns CBM4_OK or CBM4_ERROR_SINK. */
#define compact_write_column CBM4_NAME(compact_write_column)
int compact_write_column(const cbm4_sink *sink, uint32_t column[MCE_BLOCKS + 1]);

#endif
