/* (c0, c1) = (m + e0, m * g + e1). The ring layer's product needs more scratch than a block has. */
#include "bare_layout.h"

#if BARE_AVAILABLE
#include "bytes.h"
#include "ct.h"
#include "env.h"
#include "sampler.h"
#include "wipe.h"

#define FRAME_BYTES 128
#define EVERY_FOURTH 0x11111111U

/* Each factor is split into four parts with three zeros between their bits, where the carries of
 * an integer product die out. */
CBM4_INLINE uint64_t carryless_product(uint32_t a, uint32_t b)
{
    uint64_t product = 0;
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++) {
        uint64_t sum = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            sum ^= (uint64_t)(a & EVERY_FOURTH << i) * (b & EVERY_FOURTH << (k - i) % 4);
        }
        product |= sum & 0x1111111111111111U << k;
    }
    return product;
}

/* sum = sum * x^32 + factor * g: one step of Horner's rule. */
CBM4_NOINLINE static void add_row(uint32_t *sum, uint32_t factor, const uint8_t *g)
{
    uint32_t carry = 0;
    for (size_t i = 0; i + 1 < RING_WORDS; i++) {
        uint64_t product = carryless_product(factor, load32(g + 4 * i));
        uint32_t old = sum[i];
        sum[i] = carry ^ (uint32_t)product;
        carry = old ^ (uint32_t)(product >> 32);
    }
    carry ^= factor & ct_mask_bit(g[RING_BYTES - 1], 0);
    sum[0] ^= carry >> 1 | sum[RING_WORDS - 1] << 31;
    sum[RING_WORDS - 1] = carry & 1;
}

CBM4_NOINLINE static int encrypt(cbm4_bare_block *block, const uint8_t *pk, const cbm4_env *env)
{
    uint32_t *positions = BARE_SCRATCH(block);
    if (env_random(env, (uint8_t *)positions, 4 * MDPC_T) != CBM4_OK) {
        wipe(block, sizeof *block);
        return CBM4_ERROR_RANDOM;
    }
    sample_last_slot_first(positions, MDPC_T, 2 * RING_R);

    BARE_C0(block)[RING_WORDS - 1] &= 1;
    wipe(BARE_C1(block), 4 * RING_WORDS);
    for (size_t i = RING_WORDS; i-- > 0;) {
        add_row(BARE_C1(block), BARE_C0(block)[i], pk);
    }
    for (size_t i = 0; i < MDPC_T; i++) {
        uint32_t padding = 32 * RING_WORDS - RING_R;
        uint32_t bit = positions[i] + (padding & ~ct_mask_less(positions[i], RING_R));
        block->words[bit / 32] ^= 1U << bit % 32;
    }
    for (size_t i = 0; i < RING_WORDS; i++) {
        store32((uint8_t *)block + RING_BYTES + 4 * i, ct_barrier(BARE_C1(block)[i]));
    }
    wipe((uint8_t *)block + CBM4_BARE_CT_BYTES, sizeof *block - CBM4_BARE_CT_BYTES);
    return CBM4_OK;
}

int cbm4_bare_encrypt(cbm4_bare_block *block, const uint8_t *pk, const cbm4_env *env)
{
    return wipe_stack(encrypt(block, pk, env), WIPE_DEPTH(FRAME_BYTES));
}
#endif
