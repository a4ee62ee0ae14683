#include "secret_key.h"

#include "bytes.h"
#include "env.h"
#include "expansion.h"
#include "seed.h"

/* A plain attempt fails with probability 0.712, so that all of these do with less than 2^-128. */
#define MAX_ATTEMPTS 270

CBM4_STATIC_ASSERT(MCE_SK_PIVOTS == MCE_SEED_BYTES &&
                       MCE_SK_GOPPA - MCE_SK_PIVOTS == sizeof(uint64_t) &&
                       MCE_SK_CONTROL - MCE_SK_GOPPA == sizeof(gf[MCE_T]) &&
                       MCE_SK_REJECTION - MCE_SK_CONTROL == CONTROL_BYTES &&
                       KEM_SK_BYTES - MCE_SK_REJECTION == MCE_ERROR_BYTES,
                   a_secret_key_is_its_parts);

int secret_key_expand(uint8_t *sk, secret_key_state *state, uint8_t *beta, const cbm4_env *env)
{
    sponge *hash = &state->phase.expansion.hash;
    CBM4_TRY(env_progress(env));
    squeeze_seed(hash, sk, sk + MCE_SK_REJECTION, state->phase.expansion.ordering.keys, beta);
    sponge_squeeze(hash, state->next_seed, MCE_SEED_BYTES);
    return field_ordering(state->order, &state->phase.expansion.ordering, env);
}

/* SeededKeyGen, steps 1 to 7, as far as they can fail. */
static int attempt(uint8_t *sk, const matrix_test *test, goppa_code *code, secret_key_state *state,
                   const cbm4_env *env)
{
    CBM4_TRY(secret_key_expand(sk, state, sk + MCE_SK_GOPPA, env));
    CBM4_TRY(goppa_polynomial(sk + MCE_SK_GOPPA, &state->phase.goppa, env));
    code_init(code, sk);
    store64(sk + MCE_SK_PIVOTS, 0xFFFFFFFF);
    return test->run(test->context, state->order, sk + MCE_SK_PIVOTS);
}

int secret_key_search(uint8_t *sk, const uint8_t *seed, const matrix_test *test, goppa_code *code,
                      secret_key_state *state, const cbm4_env *env)
{
    if (seed) {
        memcpy(state->next_seed, seed, MCE_SEED_BYTES);
    } else {
        CBM4_TRY(seed_draw(env, state->next_seed, MCE_SEED_BYTES));
    }
    for (unsigned attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
        memcpy(sk, state->next_seed, MCE_SEED_BYTES);
        int status = attempt(sk, test, code, state, env);
        if (status != ATTEMPT_FAILED) {
            CBM4_TRY(status);
            return control_bits(sk + MCE_SK_CONTROL, state->order, &state->phase.control, env);
        }
    }
    return CBM4_ERROR_RANDOM;
}
