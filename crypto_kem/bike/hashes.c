#include "hashes.h"

void hash_seed(sponge *hash, const uint8_t *seed)
{
    sponge_init(hash, SHAKE256_RATE);
    sponge_absorb(hash, seed, MDPC_SECRET_BYTES);
    sponge_finish(hash, SHAKE_SUFFIX);
}

void hash_message(uint32_t *positions, const uint8_t *message, sponge *hash)
{
    hash_seed(hash, message);
    mdpc_sample(positions, MDPC_T, 2 * RING_R, hash);
}

void hash_error_onto(uint8_t *out, const uint8_t *in, mdpc_error *error, sponge *hash)
{
    sponge_init(hash, SHA3_384_RATE);
    mdpc_absorb(hash, error->half[0]);
    mdpc_absorb(hash, error->half[1]);
    sponge_finish(hash, SHA3_SUFFIX);
    sponge_squeeze(hash, out, MDPC_SECRET_BYTES);
    for (size_t i = 0; i < MDPC_SECRET_BYTES; i++) {
        out[i] ^= in[i];
    }
}

void hash_shared_secret(uint8_t *ss, const uint8_t *message, const uint8_t *ct, sponge *hash)
{
    sponge_init(hash, SHA3_384_RATE);
    sponge_absorb(hash, message, MDPC_SECRET_BYTES);
    sponge_absorb(hash, ct, KEM_CT_BYTES);
    sponge_finish(hash, SHA3_SUFFIX);
    sponge_squeeze(hash, ss, KEM_SS_BYTES);
}
