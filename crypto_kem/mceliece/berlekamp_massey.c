#include "berlekamp_massey.h"

#include "ct.h"
#include <string.h>

uint32_t berlekamp_massey(gf locator[MCE_T + 1], const gf sequence[2 * MCE_T],
                          berlekamp_massey_scratch *scratch)
{
    gf *current = scratch->current;
    gf *earlier = scratch->earlier;
    memset(scratch, 0, sizeof *scratch);
    current[0] = earlier[0] = 1;
    uint32_t length = 0;
    gf scale = 1;
    for (unsigned step = 0; step < 2 * MCE_T; step++) {
        gf discrepancy = 0;
        for (unsigned j = 0; j <= CBM4_MIN(step, MCE_T); j++) {
            discrepancy ^= gf_mul(current[j], sequence[step - j]);
        }
        uint32_t grows = ct_mask_nonzero(discrepancy) & ct_mask_less(2 * length, step + 1);
        for (unsigned j = MCE_T + 1; j-- > 0;) {
            gf shifted = j ? earlier[j - 1] : 0;
            earlier[j] = (gf)ct_select(grows, current[j], shifted);
            current[j] = gf_mul(current[j], scale) ^ gf_mul(shifted, discrepancy);
        }
        scale = (gf)ct_select(grows, discrepancy, scale);
        length = ct_select(grows, step + 1 - length, length);
    }
    for (unsigned j = 0; j <= MCE_T; j++) {
        locator[MCE_T - j] = current[j];
    }
    return ct_mask_equal(length, MCE_T);
}
