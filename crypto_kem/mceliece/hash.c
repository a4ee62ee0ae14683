#include "hash.h"

void hash_prefixed(uint8_t out[32], sponge *state, uint8_t prefix, const uint8_t *a,
                   size_t a_length, const uint8_t *b, size_t b_length)
{
    sponge_init(state, SHAKE256_RATE);
    sponge_absorb(state, &prefix, 1);
    sponge_absorb(state, a, a_length);
    sponge_absorb(state, b, b_length);
    sponge_finish(state, SHAKE_SUFFIX);
    sponge_squeeze(state, out, 32);
}
