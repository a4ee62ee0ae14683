/* The sponge construction (FIPS 202, section 4) over keccak.h. */
#include "sha3.h"
#include "compiler.h"
#include "keccak.h"
#include "sponge_sizes.h"
#include "target.h"
#include "wipe.h"
#include <string.h>

CBM4_STATIC_ASSERT(sizeof(sponge) == CBM4_SPONGE_BYTES, the_sponge_has_its_stated_size);
CBM4_STATIC_ASSERT(sizeof((sponge *)0)->lanes == KECCAK_LANES * KECCAK_LANE_BYTES,
                   a_sponge_holds_the_whole_state);

/* pqm4's hashing image asks for the time spent in these functions. */
#ifdef PROFILE_HASHING
uint64_t hal_get_time(void);
extern unsigned long long hash_cycles;
#define PROFILE_BEGIN() uint64_t profile_start = hal_get_time()
#define PROFILE_END() (hash_cycles += hal_get_time() - profile_start)
#else
#define PROFILE_BEGIN() (void)0
#define PROFILE_END() (void)0
#endif

typedef union {
    uint8_t bytes[KECCAK_LANE_BYTES];
    uint32_t alignment;
} lane_buffer;

/* Whether keccak.h can take these bytes where they lie. Others pass through a lane_buffer. */
CBM4_INLINE int movable(const uint8_t *bytes, size_t length)
{
    return length >= KECCAK_LANE_BYTES && (CBM4_UNALIGNED_ACCESS || (uintptr_t)bytes % 4 == 0);
}

/* How many of `length` bytes to move next: whole lanes up to the end of the block if possible,
 * else some within one lane. */
CBM4_INLINE size_t next_step(const sponge *state, const uint8_t *bytes, size_t length)
{
    size_t offset = state->position % KECCAK_LANE_BYTES;
    if (offset != 0 || !movable(bytes, length)) {
        return CBM4_MIN(length, KECCAK_LANE_BYTES - offset);
    }
    return CBM4_MIN(length - length % KECCAK_LANE_BYTES, state->rate - state->position);
}

/* XORs bytes that lie within one lane into the state, from byte `position` on. */
static void add_bytes(sponge *state, size_t position, const uint8_t *in, size_t length)
{
    lane_buffer lane = {{0}};
    memcpy(lane.bytes + position % KECCAK_LANE_BYTES, in, length);
    keccak_add_lanes(state->lanes, position / KECCAK_LANE_BYTES, lane.bytes, 1);
}

void sponge_init(sponge *state, unsigned rate)
{
    PROFILE_BEGIN();
    wipe(state, sizeof *state);
    state->rate = rate;
    PROFILE_END();
}

void sponge_absorb(sponge *state, const uint8_t *in, size_t length)
{
    PROFILE_BEGIN();
    while (length > 0) {
        size_t step = next_step(state, in, length);
        if (!movable(in, step)) {
            add_bytes(state, state->position, in, step);
        } else {
            keccak_add_lanes(state->lanes, state->position / KECCAK_LANE_BYTES, in,
                             step / KECCAK_LANE_BYTES);
        }
        in += step;
        length -= step;
        state->position += (uint32_t)step;
        if (state->position == state->rate) {
            keccak_permute(state->lanes);
            state->position = 0;
        }
    }
    PROFILE_END();
}

void sponge_finish(sponge *state, uint8_t suffix)
{
    PROFILE_BEGIN();
    const uint8_t last = 0x80;
    add_bytes(state, state->position, &suffix, 1);
    add_bytes(state, state->rate - 1, &last, 1);
    state->position = state->rate;
    PROFILE_END();
}

void sponge_squeeze(sponge *state, uint8_t *out, size_t length)
{
    PROFILE_BEGIN();
    while (length > 0) {
        if (state->position == state->rate) {
            keccak_permute(state->lanes);
            state->position = 0;
        }
        size_t first = state->position / KECCAK_LANE_BYTES;
        size_t step = next_step(state, out, length);
        if (!movable(out, step)) {
            lane_buffer lane;
            keccak_read_lanes(state->lanes, first, lane.bytes, 1);
            memcpy(out, lane.bytes + state->position % KECCAK_LANE_BYTES, step);
        } else {
            keccak_read_lanes(state->lanes, first, out, step / KECCAK_LANE_BYTES);
        }
        out += step;
        length -= step;
        state->position += (uint32_t)step;
    }
    PROFILE_END();
}
