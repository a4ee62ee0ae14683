/* Set padding bits of a packed factor, treated as liboqs treats them in BIKE and HQC.
 *
 * It reads them as the coefficients of x^r and up, multiplies in GF(2)[x] and folds the product
 * once. So padding bit j acts as x^j, except that terms of degree 2r or more are lost. */
#ifndef CBM4_PADDING_H
#define CBM4_PADDING_H

#include "ct.h"
#include "ring.h"

/* Reads a packed element, with padding bit j added to x^j. Returns the padding. */
CBM4_INLINE uint32_t unpack_folded(uint32_t *out, const uint8_t *in)
{
    uint32_t padding = ring_packed_padding(in);
    ring_unpack(out, in);
    out[0] ^= padding;
    return padding;
}

/* The terms that a product of such an element with x^position has and liboqs's lacks; they lie in
 * the first word. A position that is not below r has none. */
CBM4_INLINE uint32_t lost_terms(uint32_t padding, uint32_t position)
{
    uint32_t above = RING_R - 1 - position;
    return padding >> 1 >> above % 8 & ~ct_mask_nonzero(above / 8);
}

#endif
