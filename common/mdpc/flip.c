#include "flip.h"

#include "ct.h"
#include "mdpc.h"
#include "wipe.h"

CBM4_STATIC_ASSERT(sizeof(flip_decoder) == FLIP_DECODER_BYTES, the_decoder_has_its_stated_size);
CBM4_STATIC_ASSERT(2 * sizeof(flip_block) == FLIP_KEY_BYTES, the_key_has_its_stated_size);
CBM4_STATIC_ASSERT(MDPC_D <= COUNT_SYNDROME_WORDS, a_list_fits_in_the_syndrome);
CBM4_STATIC_ASSERT((uint64_t)FLIP_SLOPE >> 32 == 0, the_slope_fits_a_word);

void flip_begin(flip_decoder *decoder, flip_block key[2], const uint8_t *lists,
                size_t position_bytes)
{
    uint32_t *positions = decoder->syndrome;
    for (size_t block = 0; block < 2; block++) {
        for (size_t i = 0; i < MDPC_D; i++, lists += position_bytes) {
            positions[i] = mdpc_load_position(lists, position_bytes);
        }
        factor_from_list(key[block].words, positions, MDPC_D, decoder->scratch);
        if (FLIP_PLAN_OFFSET != 0) {
            sparse_plan(key[block].words + FLIP_PLAN_OFFSET, positions, MDPC_D, 0);
        }
    }
    wipe(decoder->syndrome, sizeof decoder->syndrome);
}

uint32_t flip_threshold(const flip_decoder *decoder)
{
    uint64_t scaled = (uint64_t)ring_weight(decoder->syndrome) * (uint32_t)FLIP_SLOPE + FLIP_OFFSET;
    uint32_t threshold = (uint32_t)(scaled >> 32);
    return ct_select(ct_mask_less(threshold, FLIP_LEAST), FLIP_LEAST, threshold);
}
