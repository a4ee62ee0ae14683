/* For any stream, the fixed-time sampler of y gives what rejection sampling does, or says that the
 * candidates ran out. */
#include "../proof.h"
#include "key_sampler.c" /* NOLINT(bugprone-suspicious-include): for its static functions */

static void prove_reduction(void)
{
    const uint32_t quotient = nondet_word() % 1024, rest = nondet_word() % 65536;
    const uint32_t c = quotient * HQC_N + rest;
    GIVEN(rest < HQC_N && c < 1U << 24);
    const uint8_t bytes[CANDIDATE_BYTES] = {(uint8_t)c, (uint8_t)(c >> 8), (uint8_t)(c >> 16)};
    uint32_t candidate;
    read_candidates(&candidate, bytes, 1);
    CLAIM(candidate == (quotient < (1U << 24) / HQC_N ? rest | 1U << USABLE_BIT : 0));
}

static void prove_selection(void)
{
    uint32_t candidates[Y_CANDIDATES], window[Y_CANDIDATES], y[HQC_W], wanted[HQC_W] = {0};
    uint32_t kept = 0, skips = 0;
    for (size_t i = 0; i < Y_CANDIDATES; i++) {
        const uint32_t position = nondet_word() % 65536;
        bool fresh = position < HQC_N;
        candidates[i] = fresh ? position | 1U << USABLE_BIT : 0;
        for (size_t j = 0; j < HQC_W; j++) {
            fresh = fresh && !(j < kept && wanted[j] == position);
        }
        if (kept < HQC_W && fresh) {
            wanted[kept++] = position;
        } else if (kept < HQC_W) {
            skips++;
        }
    }
    CLAIM(take_vector(y, candidates, HQC_Y_SKIPS, window) == skips);
    CLAIM((skips <= HQC_Y_SKIPS) == (kept == HQC_W));
    for (size_t i = 0; i < HQC_W; i++) {
        CLAIM(kept < HQC_W || y[i] == wanted[i]);
    }
}

void prove(void)
{
    prove_reduction();
    prove_selection();
}
