/* Vectors of 32 elements of GF(2^m), bitsliced: bit j of plane[b] is bit b of the element in
 * lane j. All values may be secret. */
#ifndef CBM4_MCELIECE_GF32_H
#define CBM4_MCELIECE_GF32_H

#include "gf.h"

typedef struct {
    uint32_t plane[MCE_M];
} gf32;

/* Lane by lane. `out` may be `a` or `b`. */
#define gf32_mul CBM4_NAME(gf32_mul)
void gf32_mul(gf32 *out, const gf32 *a, const gf32 *b);

/* Lane by lane; the inverse of 0 is 0. `out` may be `a`. Takes two gf32 of stack. */
#define gf32_inverse CBM4_NAME(gf32_inverse)
void gf32_inverse(gf32 *out, const gf32 *a);

/* Puts `value` in every lane. */
#define gf32_broadcast CBM4_NAME(gf32_broadcast)
void gf32_broadcast(gf32 *out, gf value);

#endif
