/* The sizes behind dense.h and palindrome.h. Integer arithmetic only. */
#ifndef CBM4_DENSE_SIZES_H
#define CBM4_DENSE_SIZES_H

#include "ring_sizes.h"

/* A product of n words needs an area of 4 n + n / 8 + POLY_SPARE_WORDS; see poly_product.c. */
#define POLY_SPARE_WORDS 144
#define RING_MULTIPLY_SCRATCH_WORDS (4 * RING_WORDS + RING_WORDS / 8 + POLY_SPARE_WORDS)

/* A palindrome is kept as its coefficients 0 to (r - 1) / 2. */
#define PALINDROME_BITS ((RING_R + 1) / 2)
#define PALINDROME_WORDS ((PALINDROME_BITS + 31) / 32)
#define PALINDROME_AREA_WORDS (4 * PALINDROME_WORDS + PALINDROME_WORDS / 8 + POLY_SPARE_WORDS)

#endif
