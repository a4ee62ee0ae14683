/* Decapsulation: decrypt, encrypt again, and reject implicitly unless every byte agrees. */
#include "bytes.h"
#include "encrypt.h"
#include "env.h"
#include "hashes.h"
#include "kem.h"

/* Plans the product with y. Returns the mask of success. */
static uint32_t expand_y(hqc_workspace *w, const uint8_t *sk)
{
    xof_begin(&w->hash, sk + HQC_SK_SEED_DK);
    sponge_squeeze(&w->hash, w->shared.key.stream, CANDIDATE_BYTES * Y_CANDIDATES);
    uint32_t complete = sample_y(w->positions, w->shared.key.stream, &w->shared.key.sampler);
    sparse_plan(w->plan, w->positions, HQC_W, 0);
    return complete;
}

/* Decodes v + u * y into the end of `word`. */
static int decrypt(hqc_workspace *w, const uint8_t *ct, const cbm4_env *env)
{
    ring_unpack(w->shared.dense, ct);
    ring_unpack(w->sum, ct + HQC_CT_V);
    CBM4_TRY(env_progress(env));
    add_product(w, HQC_W);
    CBM4_TRY(env_progress(env));
    rm_decode(w->word, w->sum, &w->shared.spectrum);
    rs_correct(w->word, &w->shared.decoder);
    return CBM4_OK;
}

/* The mask of `sum`, packed, beginning with those bytes. Spoils `sum`. */
static uint32_t sum_matches(hqc_workspace *w, const uint8_t *received, size_t length)
{
    swap_little_endian(w->sum, RING_WORDS);
    return ring_mask_equal(w->sum, received, length);
}

int kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, void *workspace, const cbm4_env *env)
{
    hqc_workspace *w = workspace;
    const uint8_t *pk = sk;
    uint32_t accept = expand_y(w, sk);
    CBM4_TRY(decrypt(w, ct, env));

    encrypt_begin(w, pk, ct + HQC_CT_SALT);
    CBM4_TRY(encrypt_v(w, pk, env));
    accept &= sum_matches(w, ct + HQC_CT_V, HQC_CODE_BYTES);
    CBM4_TRY(encrypt_u(w, pk, env));
    accept &= sum_matches(w, ct, RING_BYTES);

    uint8_t *rejection = w->derived + KEM_SS_BYTES;
    hash_rejection(&w->hash, rejection, w->pk_hash, sk + HQC_SK_SIGMA, ct);
    for (size_t i = 0; i < KEM_SS_BYTES; i++) {
        ss[i] = (uint8_t)ct_select(accept, w->derived[i], rejection[i]);
    }
    return CBM4_OK;
}
