#include "gf.h"

#include "ct.h"

gf gf_mul(gf a, gf b)
{
    /* Masks only: some processors multiply small integers sooner than large ones. */
    uint32_t product = 0;
    for (unsigned bit = MCE_M; bit-- > 0;) {
        product = product << 1 ^ (MCE_FIELD_POLY & ct_mask_bit(product, MCE_M - 1));
        product ^= a & ct_mask_bit(b, bit);
    }
    return (gf)product;
}
