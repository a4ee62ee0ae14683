#include "encrypt.h"

#include "env.h"
#include "hashes.h"
#include "sampler.h"
#include <string.h>

/* The next of r2, e and r1. */
static void sample_noise(hqc_workspace *w)
{
    sponge_squeeze(&w->hash, (uint8_t *)w->positions, 4 * HQC_WR);
    sample_first_slot_first(w->positions, HQC_WR, HQC_N);
}

/* A malformed key may have padding bits in s. liboqs multiplies them as the coefficients of x^n and
 * up, and loses terms from x^2n on. So they act as x^0 and up, less the terms that would wrap
 * around a second time. This gives those terms, which all lie in the first byte. */
static uint32_t lost_terms(uint32_t padding, const uint32_t r2[HQC_WR])
{
    uint32_t lost = 0;
    for (size_t i = 0; i < HQC_WR; i++) {
        uint32_t room = HQC_N - r2[i];
        lost ^= padding >> room % 8 & ct_mask_less(room, 8);
    }
    return lost;
}

void encrypt_begin(hqc_workspace *w, const uint8_t *pk, const uint8_t salt[HQC_SALT_BYTES])
{
    hash_public_key(&w->hash, w->pk_hash, pk);
    hash_message(&w->hash, w->derived, w->pk_hash, w->word + HQC_PARITY_BYTES, salt);
    xof_begin(&w->hash, w->derived + HQC_HASH_BYTES);
}

int encrypt_v(hqc_workspace *w, const uint8_t *pk, const cbm4_env *env)
{
    uint32_t padding = ring_packed_padding(pk + HQC_PK_S);
    memset(w->sum, 0, sizeof w->sum);
    rs_encode(w->word, &w->shared.encoder);
    rm_add_encoded(w->sum, w->word);

    sample_noise(w);
    sparse_plan(w->plan, w->positions, HQC_WR, 0);
    w->sum[0] ^= lost_terms(padding, w->positions);

    sample_noise(w);
    sparse_add(w->sum, w->positions, HQC_WR, 0);

    ring_unpack(w->shared.dense, pk + HQC_PK_S);
    w->shared.dense[0] ^= padding;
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
