/* Write h' for h(1/x). Then g / h = g h' / (h h'), and the norm h h' is a palindrome: it is
 * inverted at half the size, and the three products at full size all have a sparse factor. */
#include "quotient.h"

#include "ct.h"
#include "env.h"
#include "invert.h"
#include "palindrome.h"
#include "sparse.h"
#include <string.h>

static CBM4_NOINLINE void sparse_product(uint32_t *out, const uint32_t *dense, const uint32_t *plan,
                                         uint32_t *scratch)
{
    memset(out, 0, RING_WORDS * sizeof *out);
    sparse_add_product(out, dense, plan, RING_D, scratch);
}

int ring_quotient(uint32_t *out, const uint32_t *numerator, const uint32_t *denominator,
                  uint32_t *scratch, const cbm4_env *env)
{
    uint32_t *plan = scratch;
    uint32_t *element = plan + SPARSE_PLAN_WORDS(RING_D);
    uint32_t *rest = element + RING_WORDS;

    uint32_t *mirrored = element;
    for (size_t i = 0; i < RING_D; i++) {
        mirrored[i] = (RING_R - denominator[i]) & ct_mask_nonzero(denominator[i]);
    }
    sparse_plan(plan, mirrored, RING_D, 0);
    memset(element, 0, RING_WORDS * sizeof *element);
    sparse_add(element, denominator, RING_D, 0);
    sparse_product(out, element, plan, rest);

    palindrome_from_element(out);
    CBM4_TRY(palindrome_invert(out, element, env));
    palindrome_to_element(out);

    sparse_product(element, out, plan, rest);
    CBM4_TRY(env_progress(env));
    sparse_plan(plan, numerator, RING_D, 0);
    sparse_product(out, element, plan, rest);
    return env_progress(env);
}
