#include "mdpc.h"

#include "bytes.h"
#include "sampler.h"
#include "sparse.h"

CBM4_STATIC_ASSERT(sizeof(mdpc_error) == 2 * MDPC_ELEMENT_BYTES, an_error_has_its_stated_size);
CBM4_STATIC_ASSERT(CBM4_MAX(MDPC_D, MDPC_T) <= SAMPLER_MOST_COUNT, the_sampler_takes_these_weights);

void mdpc_sample(uint32_t *positions, size_t count, uint32_t bound, sponge *stream)
{
    sponge_squeeze(stream, (uint8_t *)positions, 4 * count);
    sample_last_slot_first(positions, count, bound);
}

void mdpc_absorb(sponge *hash, uint32_t *element)
{
    swap_little_endian(element, RING_WORDS);
    sponge_absorb(hash, (const uint8_t *)element, RING_BYTES);
    swap_little_endian(element, RING_WORDS);
}

void mdpc_add_error(mdpc_error *sum, const uint32_t *positions, uint32_t *scratch)
{
    sparse_add_halves((uint32_t *)sum, positions, MDPC_T, scratch);
}

uint32_t mdpc_mask_same_error(mdpc_error *estimate, const uint32_t *positions, uint32_t *scratch)
{
    mdpc_add_error(estimate, positions, scratch);
    return ring_mask_zero(estimate->half[0]) & ring_mask_zero(estimate->half[1]);
}
