#include "factoring.h"

CBM4_STATIC_ASSERT(offsetof(secret_key_trial, order) == offsetof(secret_key_state, order),
                   a_trial_lies_over_the_order);

typedef struct {
    uint8_t *sk;
    scratch_log *factors;
    goppa_code *code;
    secret_key_state *state;
    secret_key_trial *trial;
} factoring;

static int factor(void *context, uint16_t *order, uint8_t *pivot_word)
{
    const factoring *job = context;
    if (MCE_RANK_TEST && job->trial) {
        const cbm4_env *env = job->factors->env;
        const block_store store = {NULL, 0, job->trial->blocks};
        CBM4_TRY(rank_test(&store, order, NULL, job->code, &job->trial->elimination, env));
        /* The test took the room of most of the order. The control bits' place is still free. */
        CBM4_TRY(secret_key_expand(job->sk, job->state, job->sk + MCE_SK_CONTROL, env));
    }
    const int status =
        lup_factor(job->factors, order, pivot_word, job->code, &job->state->phase.lup);
    if (status == ATTEMPT_FAILED) {
        CBM4_TRY(scratch_clear(job->factors));
    }
    return status;
}

int secret_key_generate(uint8_t *sk, const uint8_t *seed, scratch_log *factors, goppa_code *code,
                        secret_key_state *state, secret_key_trial *trial)
{
    factoring job = {sk, factors, code, state, trial};
    const matrix_test test = {factor, &job};
    return secret_key_search(sk, seed, &test, code, state, factors->env);
}

int secret_key_factor(const uint8_t *sk, scratch_log *factors, goppa_code *code,
                      secret_key_state *state)
{
    code_init(code, sk);
    order_from_control(state->order, state->phase.control.as.words, sk + MCE_SK_CONTROL);
    int status = lup_factor(factors, state->order, NULL, code, &state->phase.lup);
    return status == ATTEMPT_FAILED ? CBM4_ERROR_KEY : status;
}
