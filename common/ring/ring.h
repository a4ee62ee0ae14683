/* Elements of GF(2)[x]/(x^r - 1), for r = RING_R.
 *
 * An element is RING_WORDS words, with the coefficient of x^i in bit i % 32 of word i / 32. Its
 * spare high bits, the padding, are 0 unless a contract says otherwise. Packed, it is RING_BYTES
 * bytes of any alignment, with that coefficient in bit i % 8 of byte i / 8.
 *
 * All data may be secret: time and addresses depend on pointers and lengths only. */
#ifndef CBM4_RING_H
#define CBM4_RING_H

#include "cbm4_config.h"
#include "ring_sizes.h"
#include <stddef.h>
#include <stdint.h>

static inline void ring_clear_padding(uint32_t *a)
{
    a[RING_WORDS - 1] &= RING_LAST_MASK;
}

/* The padding bits of a packed element, shifted down to bit 0. */
static inline uint32_t ring_packed_padding(const uint8_t *in)
{
    return (uint32_t)in[RING_BYTES - 1] >> RING_R % 8;
}

/* Reads a packed element and drops its padding. `in` may be the first bytes of `out`. */
#define ring_unpack CBM4_NAME(ring_unpack)
void ring_unpack(uint32_t *out, const uint8_t *in);

/* The same, but the padding of the last byte stays, as the coefficients of x^r and up. */
#define ring_unpack_with_padding CBM4_NAME(ring_unpack_with_padding)
void ring_unpack_with_padding(uint32_t *out, const uint8_t *in);

/* Writes the first RING_BYTES bytes of `a`, padding as it is. `out` may be `a` itself. */
#define ring_pack CBM4_NAME(ring_pack)
void ring_pack(uint8_t *out, const uint32_t *a);

/* sum += a. */
#define ring_add CBM4_NAME(ring_add)
void ring_add(uint32_t *sum, const uint32_t *a);

/* The number of ones. */
#define ring_weight CBM4_NAME(ring_weight)
uint32_t ring_weight(const uint32_t *a);

/* The mask of a == 0. */
#define ring_mask_zero CBM4_NAME(ring_mask_zero)
uint32_t ring_mask_zero(const uint32_t *a);

/* The mask of a == b over `length` bytes of any alignment: elements, packed or not. */
#define ring_mask_equal CBM4_NAME(ring_mask_equal)
uint32_t ring_mask_equal(const void *a, const void *b, size_t length);

#endif
