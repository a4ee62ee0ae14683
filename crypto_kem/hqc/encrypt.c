#include "encrypt.h"

#include "env.h"
#include "hashes.h"
#include "padding.h"
#include "sampler.h"
#include <string.h>

/* The next of r2, e and r1. */
static void sample_noise(hqc_workspace *w)
{
    sponge_squeeze(&w->hash, (uint8_t *)w->positions, 4 * HQC_WR);
    sample_first_slot_first(w->positions, HQC_WR, HQC_N);
}

void encrypt_begin(hqc_workspace *w, const uint8_t *pk, const uint8_t salt[HQC_SALT_BYTES])
{
    hash_public_key(&w->hash, w->pk_hash, pk);
    hash_message(&w->hash, w->derived, w->pk_hash, w->word + HQC_PARITY_BYTES, salt);
    xof_begin(&w->hash, w->derived + HQC_HASH_BYTES);
}

int encrypt_v(hqc_workspace *w, const uint8_t *pk, const cbm4_env *env)
{
    memset(w->sum, 0, sizeof w->sum);
    rs_encode(w->word, &w->shared.encoder);
    rm_add_encoded(w->sum, w->word);

    sample_noise(w);
    sparse_plan(w->plan, w->positions, HQC_WR, 0);
    uint32_t padding = unpack_folded(w->shared.dense, pk + HQC_PK_S);
    for (size_t i = 0; i < HQC_WR; i++) {
        w->sum[0] ^= lost_terms(padding, w->positions[i]);
    }

    sample_noise(w);
    sparse_add(w->sum, w->positions, HQC_WR, 0);

    CBM4_TRY(env_progress(env));
    add_product(w, HQC_WR);
    return env_progress(env);
}

int encrypt_u(hqc_workspace *w, const uint8_t *pk, const cbm4_env *env)
{
    memset(w->sum, 0, sizeof w->sum);
    sample_noise(w);
    sparse_add(w->sum, w->positions, HQC_WR, 0);

    expand_h(&w->hash, w->shared.dense, pk);
    CBM4_TRY(env_progress(env));
    add_product(w, HQC_WR);
    return env_progress(env);
}
