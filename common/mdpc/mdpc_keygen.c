#include "mdpc_keygen.h"

#include "ct.h"
#include "quotient.h"
#include "seed.h"
#include <string.h>

MDPC_WORKSPACE_FITS(mdpc_keygen, KEM_KEYPAIR_WORKSPACE_BYTES);

int mdpc_keygen_draw(mdpc_keygen *w, uint8_t *sigma, const cbm4_env *env)
{
    CBM4_TRY(seed_draw(env, w->stage.drawing.seed, sizeof w->stage.drawing.seed));
    memcpy(sigma, w->stage.drawing.seed + MDPC_SECRET_BYTES, MDPC_SECRET_BYTES);
    return CBM4_OK;
}

CBM4_INLINE int pack_quotient(mdpc_keygen *w, uint8_t *pk, size_t numerator, const cbm4_env *env)
{
    CBM4_TRY(ring_quotient(w->element, w->lists[numerator], w->lists[1 - numerator],
                           w->stage.scratch, env));
    ring_pack(pk, w->element);
    return CBM4_OK;
}

int mdpc_keygen_finish(mdpc_keygen *w, uint8_t *pk, size_t numerator, const cbm4_env *env)
{
    for (size_t block = 0; block < 2; block++) {
        mdpc_sample(w->lists[block], MDPC_D, RING_R, &w->stage.drawing.stream);
    }
    return pack_quotient(w, pk, numerator, env);
}

int mdpc_pk_from_lists(mdpc_keygen *w, uint8_t *pk, const uint8_t *lists, size_t position_bytes,
                       size_t numerator, const cbm4_env *env)
{
    for (size_t block = 0; block < 2; block++) {
        for (size_t i = 0; i < MDPC_D; i++, lists += position_bytes) {
            const uint32_t position = mdpc_load_position(lists, position_bytes);
            w->lists[block][i] = position & ct_mask_below(position, RING_R);
        }
    }
    return pack_quotient(w, pk, numerator, env);
}
