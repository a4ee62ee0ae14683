#include "karatsuba.h"

#include "compiler.h"

#define EVERY_FOURTH_BIT 0x1111111111111111U

/* Integer products of every fourth bit: a column sums at most 8 terms, so no carry reaches the
 * next column, and its lowest bit is the sum in GF(2). */
CBM4_INLINE uint64_t word_product(uint32_t a, uint32_t b)
{
    const uint32_t mask = (uint32_t)EVERY_FOURTH_BIT;
    uint64_t product = 0;
    for (unsigned phase = 0; phase < 4; phase++) {
        uint64_t sum = 0;
        for (unsigned i = 0; i < 4; i++) {
            sum ^= (uint64_t)(a & mask << i) * (b & mask << (phase - i) % 4);
        }
        product |= sum & EVERY_FOURTH_BIT << phase;
    }
    return product;
}

static CBM4_NOINLINE void schoolbook(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n)
{
    uint64_t column = 0;
    for (size_t at = 0; at < 2 * n; at++) {
        for (size_t i = at < n ? 0 : at - n + 1; i <= at && i < n; i++) {
            column ^= word_product(a[i], b[at - i]);
        }
        out[at] = (uint32_t)column;
        column >>= 32;
    }
}

CBM4_NOINLINE void karatsuba(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t n,
                             uint32_t *scratch)
{
    if (n < 4) {
        schoolbook(out, a, b, n);
        return;
    }
    size_t half = (n + 1) / 2;
    uint32_t *middle = scratch;
    scratch += 2 * half;
    for (size_t i = 0; i < half; i++) {
        out[i] = a[i] ^ (half + i < n ? a[half + i] : 0);
        out[half + i] = b[i] ^ (half + i < n ? b[half + i] : 0);
    }
    karatsuba(middle, out, out + half, half, scratch);
    karatsuba(out, a, b, half, scratch);
    karatsuba(out + 2 * half, a + half, b + half, n - half, scratch);
    for (size_t i = 0; i < half; i++) {
        uint32_t shared = out[half + i] ^ out[2 * half + i];
        uint32_t top = 3 * half + i < 2 * n ? out[3 * half + i] : 0;
        out[half + i] = shared ^ out[i] ^ middle[i];
        out[2 * half + i] = shared ^ top ^ middle[half + i];
    }
}
