/* Itoh and Tsujii's method. Palindromes form a product of fields GF(2) and GF(2^m), where m is the
 * least number with 2^m = -1 mod r. With F(n) = a^(2^n - 1), the inverse is F(m - 1)^2, and
 * F(n + k) = F(n)^(2^k) F(k) leads there along an addition chain. */
#include "invert.h"

#include "compiler.h"
#include "env.h"
#include "invert_chains.h"
#include "palindrome.h"
#include "quotient_sizes.h"
#include <string.h>

/* Up to this many squarings cost less than one permutation. */
#define MOST_SQUARINGS 4

typedef struct {
    uint32_t stride; /* for palindrome_permute() */
    uint16_t k;
    uint8_t keeps;   /* later steps have F(n) as the kept value */
    uint8_t doubles; /* k = n; otherwise F(k) is the kept value */
} chain_step;

static const chain_step chain[] = {INVERT_CHAIN};

static void copy(uint32_t *to, const uint32_t *from)
{
    memcpy(to, from, PALINDROME_WORDS * sizeof *to);
}

int palindrome_invert(uint32_t *a, uint32_t *scratch, const cbm4_env *env)
{
    uint32_t *kept = scratch;
    uint32_t *factor = kept + PALINDROME_WORDS;
    uint32_t *area = factor + PALINDROME_WORDS;

    for (const chain_step *step = chain; step < chain + sizeof chain / sizeof *chain; step++) {
        CBM4_TRY(env_progress(env));
        copy(factor, step->doubles ? a : kept);
        if (step->keeps) {
            copy(kept, a);
        }
        if (step->k > MOST_SQUARINGS) {
            palindrome_permute(a, step->stride, area);
        } else {
            for (unsigned i = 0; i < step->k; i++) {
                palindrome_square(a, area);
            }
        }
        palindrome_multiply(a, factor, area);
    }
    palindrome_square(a, area);
    return env_progress(env);
}
