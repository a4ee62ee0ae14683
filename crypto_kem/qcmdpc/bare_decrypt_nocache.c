/* Decoder D2 with a fixed flow.
 *
 * D2 visits the columns in order and updates the syndrome at each flip, so a counter may depend on
 * the flip just before it. A round therefore counts 32 columns at once, flips the first one that
 * reaches the threshold, if any, and resumes behind it. The column, the block and the iteration
 * are secret data, and an attempt is a fixed number of rounds.
 *
 * There is no room for a copy of c0. So the attempts with delta = 0 to 4 only find out which is the
 * first to succeed, and the last one repeats that, or tries delta = 5, and flips bits of c0. */
#include "bare_layout.h"

#if BARE_AVAILABLE
#include "bytes.h"
#include "ct.h"
#include "env.h"
#include "wipe.h"

#define MOST_DELTA 5
#define PASSES 20 /* ten iterations over two blocks */

/* Each flip costs at most one round. An attempt with more flips than this, six times the weight
 * of the error, may run out of rounds, and then counts as failed. */
#define SPARE_ROUNDS 512
#define ROUNDS (PASSES * RING_WORDS + SPARE_ROUNDS)

#define GROUP 15 /* rows whose sum fits in four bit planes */
#define FRAME_BYTES 128

CBM4_STATIC_ASSERT(MDPC_D % GROUP == 0, groups_cover_the_key);

/* Takes -r to r - 1 to its residue. */
CBM4_INLINE uint32_t wrap(uint32_t index)
{
    return index + (RING_R & (uint32_t)((int32_t)index >> 31));
}

/* Repeats the first 31 coefficients in the padding, so that window() need not wrap. */
CBM4_INLINE void mirror(uint32_t *a)
{
    a[RING_WORDS - 1] = (a[RING_WORDS - 1] & 1) | a[0] << 1;
}

/* 32 coefficients of a mirrored element. May read, but does not use, the word behind it. */
CBM4_INLINE uint32_t window(const uint32_t *a, uint32_t index)
{
    a += index / 32;
    return a[0] >> index % 32 | a[1] << 1 << (~index % 32);
}

/* Leaves the syndrome in the place of c1. */
CBM4_NOINLINE static void compute_syndrome(cbm4_bare_block *block, const uint8_t *sk)
{
    uint32_t *c1 = BARE_C1(block);
    for (size_t i = RING_WORDS; i-- > 0;) {
        c1[i] = load32((const uint8_t *)block + RING_BYTES + 4 * i);
    }
    mirror(BARE_C0(block));
    mirror(c1);
    for (uint32_t i = 0; i < RING_WORDS; i++) {
        uint32_t sum = 0;
        for (size_t k = 0; k < MDPC_D; k++) {
            sum ^= window(BARE_C0(block), wrap(32 * i - load16(sk + 2 * k)));
            sum ^= window(c1, wrap(32 * i - load16(sk + 2 * (MDPC_D + k))));
        }
        BARE_SCRATCH(block)[i] = sum;
    }
    memcpy(c1, BARE_SCRATCH(block), 4 * RING_WORDS);
}

/* Adds `a` and `carry` to a bit plane, and returns the carry to the next. */
CBM4_INLINE uint32_t add_to_plane(uint32_t *plane, uint32_t a, uint32_t carry)
{
    uint32_t odd = *plane ^ a;
    uint32_t both = *plane & a;
    *plane = odd ^ carry;
    return both | (odd & carry);
}

/* Bit k tells whether the counter of column + k reaches the threshold, which is 23 to 33. */
CBM4_INLINE uint32_t reaching(const uint32_t *syndrome, const uint8_t *key, uint32_t column,
                              uint32_t threshold)
{
    /* Counters start at 64 - threshold, and so reach it when they carry out of six planes. */
    uint32_t planes[6];
    for (unsigned i = 0; i < 6; i++) {
        planes[i] = 0U - ((64 - threshold) >> i & 1);
    }
    uint32_t reached = 0;
    const uint32_t base = ct_barrier(column - RING_R);
    for (const uint8_t *end = key + 2 * MDPC_D; key != end;) {
        uint32_t ones = window(syndrome, wrap(base + load16(key)));
        uint32_t twos = 0, fours = 0, eights = 0;
        const uint8_t *group_end = key + 2 * GROUP;
        for (key += 2; key != group_end; key += 4) {
            uint32_t carry = add_to_plane(&ones, window(syndrome, wrap(base + load16(key))),
                                          window(syndrome, wrap(base + load16(key + 2))));
            eights ^= add_to_plane(&fours, 0, add_to_plane(&twos, 0, carry));
        }
        uint32_t carry = add_to_plane(&planes[0], ones, 0);
        carry = add_to_plane(&planes[1], twos, carry);
        carry = add_to_plane(&planes[2], fours, carry);
        carry = add_to_plane(&planes[3], eights, carry);
        reached |= add_to_plane(&planes[5], 0, add_to_plane(&planes[4], 0, carry));
    }
    return reached;
}

/* Gallager's 28, 26, 24, 23, 23, ... by iteration. */
CBM4_INLINE uint32_t threshold_of(uint32_t pass)
{
    return 23 + (ct_mask_less(pass, 2) & 2) + (ct_mask_less(pass, 4) & 2) +
           (ct_mask_less(pass, 6) & 1);
}

/* One attempt, which changes c0 if `commit` is 1. Returns the mask of success. */
CBM4_NOINLINE static uint32_t attempt(cbm4_bare_block *block, const uint8_t *sk, uint32_t delta,
                                      uint32_t commit)
{
    uint32_t *syndrome = BARE_SCRATCH(block);
    for (size_t i = 0; i < RING_WORDS; i++) {
        syndrome[i] = ct_barrier(BARE_C1(block)[i]);
    }
    uint32_t column = 0, pass = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint8_t *key = sk + 2 * MDPC_D * ct_barrier(pass % 2);
        mirror(syndrome);
        uint32_t reached = reaching(syndrome, key, column, threshold_of(pass) + delta);
        uint32_t first = (uint32_t)__builtin_ctz(reached | 1U << 31);
        column += first;
        uint32_t inside = ct_mask_less(column, RING_R);
        uint32_t flip = reached >> first & 1 & inside & ct_mask_less(pass, PASSES);
        column = ct_select(inside, column, RING_R - 1);

        BARE_C0(block)[column / 32] ^= (flip & commit & ~pass) << column % 32;
        const uint32_t base = ct_barrier(column - RING_R);
        for (const uint8_t *end = key + 2 * MDPC_D; key != end; key += 2) {
            uint32_t row = wrap(base + load16(key));
            syndrome[row / 32] ^= flip << row % 32;
        }

        uint32_t goes_on = ct_mask_less(++column, RING_R);
        column &= goes_on;
        pass += 1 + goes_on;
    }
    uint32_t ones = syndrome[RING_WORDS - 1] & 1;
    for (size_t i = 0; i + 1 < RING_WORDS; i++) {
        ones |= syndrome[i];
    }
    return ~ct_mask_nonzero(ones);
}

CBM4_INLINE uint32_t out_of_range(const uint8_t *sk)
{
    uint32_t signs = 0;
    for (size_t k = 0; k < 2 * MDPC_D; k++) {
        signs |= RING_R - 1 - load16(sk + 2 * k);
    }
    return signs >> 31;
}

CBM4_NOINLINE static int decrypt(cbm4_bare_block *block, const uint8_t *sk, const cbm4_env *env)
{
    /* Every real key passes, so this tells nothing about one. */
    int status = ct_declassify(out_of_range(sk)) ? CBM4_ERROR_KEY : CBM4_OK;
    if (status == CBM4_OK) {
        compute_syndrome(block, sk);
    }
    uint32_t delta = 0, decoded = 0;
    for (unsigned i = 0; i <= MOST_DELTA && status == CBM4_OK; i++) {
        /* Once an attempt has succeeded, delta stays, and the later ones repeat it. */
        decoded = attempt(block, sk, delta, i == MOST_DELTA);
        delta += 1 + decoded;
        status = env_progress(env);
    }
    decoded &= ct_mask_equal((uint32_t)status, CBM4_OK);
    BARE_C0(block)[RING_WORDS - 1] &= 1;
    for (size_t i = 0; i < RING_WORDS; i++) {
        BARE_C0(block)[i] &= decoded;
    }
    wipe(BARE_C1(block), sizeof *block - 4 * RING_WORDS);
    return status != CBM4_OK ? status : (int)(~decoded & CBM4_BARE_UNDECODABLE);
}

int cbm4_bare_decrypt(cbm4_bare_block *block, const uint8_t *sk, const cbm4_env *env)
{
    return wipe_stack(decrypt(block, sk, env), WIPE_DEPTH(FRAME_BYTES));
}
#endif
