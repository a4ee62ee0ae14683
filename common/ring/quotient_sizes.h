/* The size behind quotient.h, for a family's sizes.h to include after it has defined RING_D.
 * Integer arithmetic only. */
#ifndef CBM4_QUOTIENT_SIZES_H
#define CBM4_QUOTIENT_SIZES_H

#include "dense_sizes.h"
#include "sparse_sizes.h"

#define INVERT_SCRATCH_WORDS (2 * PALINDROME_WORDS + PALINDROME_AREA_WORDS)
#define RING_QUOTIENT_SCRATCH_WORDS \
    (SPARSE_PLAN_WORDS(RING_D) + CBM4_MAX(INVERT_SCRATCH_WORDS, RING_WORDS + SPARSE_SCRATCH_WORDS))

#endif
