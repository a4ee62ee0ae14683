#include "gf32.h"

#include "ct.h"

void gf32_inverse(gf32 *out, const gf32 *a)
{
    /* a^(2^m - 2), the square of a^(2^(m-1) - 1). Each step doubles the run of ones in the
     * exponent, and lengthens it by one where m - 1 has a one. */
    gf32 power = *a;
    gf32 shifted;
    for (unsigned bit = 3; bit-- > 0;) {
        unsigned ones = (MCE_M - 1) >> (bit + 1);
        shifted = power;
        for (unsigned i = 0; i < ones; i++) {
            gf32_mul(&shifted, &shifted, &shifted);
        }
        gf32_mul(&power, &power, &shifted);
        if ((MCE_M - 1) >> bit & 1) {
            gf32_mul(&power, &power, &power);
            gf32_mul(&power, &power, a);
        }
    }
    gf32_mul(out, &power, &power);
}

void gf32_broadcast(gf32 *out, gf value)
{
    for (unsigned b = 0; b < MCE_M; b++) {
        out->plane[b] = ct_mask_bit(value, b);
    }
}
