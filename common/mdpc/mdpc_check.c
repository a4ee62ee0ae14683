#include "mdpc_check.h"

#include "ct.h"

MDPC_WORKSPACE_FITS(mdpc_check, KEM_CHECK_WORKSPACE_BYTES);

/* A repeated position cancels and one out of range is absent, so the weight shows both. */
static uint32_t read_block(mdpc_check *w, size_t block, const uint8_t *lists, size_t position_bytes,
                           const uint8_t *packed)
{
    const uint8_t *position = lists + block * MDPC_D * position_bytes;
    for (size_t i = 0; i < MDPC_D; i++, position += position_bytes) {
        w->list[i] = mdpc_load_position(position, position_bytes);
    }
    memset(w->block, 0, sizeof w->block);
    sparse_add(w->block, w->list, MDPC_D, w->scratch);
    uint32_t valid = ct_mask_equal(ring_weight(w->block), MDPC_D);
    if (packed) {
        ring_unpack_with_padding(w->other, packed + block * RING_BYTES);
        valid &= ring_mask_equal(w->block, w->other, sizeof w->block);
    }
    return valid;
}

uint32_t mdpc_mask_blocks(mdpc_check *w, const uint8_t *lists, size_t position_bytes,
                          const uint8_t *packed, size_t numerator)
{
    const uint32_t valid = read_block(w, 1 - numerator, lists, position_bytes, packed);
    sparse_plan(w->denominator, w->list, MDPC_D, 0);
    return valid & read_block(w, numerator, lists, position_bytes, packed);
}

uint32_t mdpc_mask_quotient(mdpc_check *w, const uint8_t *pk)
{
    ring_unpack(w->other, pk);
    sparse_add_product(w->block, w->other, w->denominator, MDPC_D, w->scratch);
    return ring_mask_zero(w->block) & ct_mask_equal(ring_packed_padding(pk), 0);
}
