#include "gf.h"

gf gf_inverse(gf a)
{
    /* a^(2^m - 2), the square of a^(2^(m-1) - 1). */
    gf power = a;
    for (unsigned ones = 1; ones < MCE_M - 1; ones++) {
        power = gf_mul(gf_mul(power, power), a);
    }
    return gf_mul(power, power);
}
