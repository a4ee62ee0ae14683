/* Encapsulation: a random message, encrypted with noise that is derived from it. */
#include "encrypt.h"
#include "kem.h"
#include "seed.h"
#include <string.h>

int kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk, void *workspace, const cbm4_env *env)
{
    hqc_workspace *w = workspace;
    CBM4_TRY(seed_draw(env, w->word + HQC_PARITY_BYTES, HQC_K));
    CBM4_TRY(seed_draw(env, w->salt, HQC_SALT_BYTES));

    encrypt_begin(w, pk, w->salt);
    CBM4_TRY(encrypt_v(w, pk, env));
    ring_pack(ct + HQC_CT_V, w->sum);
    memcpy(ct + HQC_CT_SALT, w->salt, HQC_SALT_BYTES); /* over the bits that v leaves out */
    CBM4_TRY(encrypt_u(w, pk, env));
    ring_pack(ct, w->sum);
    memcpy(ss, w->derived, KEM_SS_BYTES);
    return CBM4_OK;
}
