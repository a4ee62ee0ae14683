#include "hashes.h"

#include "bytes.h"

enum { DOMAIN_G = 0, DOMAIN_H = 1, DOMAIN_XOF = 1, DOMAIN_I = 2, DOMAIN_J = 3 };

static void begin(sponge *state, unsigned rate, const uint8_t *in, size_t length)
{
    sponge_init(state, rate);
    sponge_absorb(state, in, length);
}

static void end_input(sponge *state, uint8_t domain, uint8_t suffix)
{
    sponge_absorb(state, &domain, 1);
    sponge_finish(state, suffix);
}

static void digest(sponge *state, uint8_t domain, uint8_t *out, size_t length)
{
    end_input(state, domain, SHA3_SUFFIX);
    sponge_squeeze(state, out, length);
}

void xof_begin(sponge *state, const uint8_t seed[HQC_SEED_BYTES])
{
    begin(state, SHAKE256_RATE, seed, HQC_SEED_BYTES);
    end_input(state, DOMAIN_XOF, SHAKE_SUFFIX);
}

void expand_h(sponge *state, uint32_t *h, const uint8_t seed_ek[HQC_SEED_BYTES])
{
    xof_begin(state, seed_ek);
    sponge_squeeze(state, (uint8_t *)h, 4 * RING_WORDS);
    swap_little_endian(h, RING_WORDS);
}

void hash_message(sponge *state, uint8_t out[2 * HQC_HASH_BYTES],
                  const uint8_t pk_hash[HQC_HASH_BYTES], const uint8_t message[HQC_K],
                  const uint8_t salt[HQC_SALT_BYTES])
{
    begin(state, SHA3_512_RATE, pk_hash, HQC_HASH_BYTES);
    sponge_absorb(state, message, HQC_K);
    sponge_absorb(state, salt, HQC_SALT_BYTES);
    digest(state, DOMAIN_G, out, 2 * HQC_HASH_BYTES);
}

void hash_public_key(sponge *state, uint8_t out[HQC_HASH_BYTES], const uint8_t pk[KEM_PK_BYTES])
{
    begin(state, SHA3_256_RATE, pk, KEM_PK_BYTES);
    digest(state, DOMAIN_H, out, HQC_HASH_BYTES);
}

void hash_seed(sponge *state, uint8_t out[2 * HQC_SEED_BYTES], const uint8_t seed[HQC_SEED_BYTES])
{
    begin(state, SHA3_512_RATE, seed, HQC_SEED_BYTES);
    digest(state, DOMAIN_I, out, 2 * HQC_SEED_BYTES);
}

void hash_rejection(sponge *state, uint8_t out[HQC_HASH_BYTES],
                    const uint8_t pk_hash[HQC_HASH_BYTES], const uint8_t sigma[HQC_K],
                    const uint8_t ct[KEM_CT_BYTES])
{
    begin(state, SHA3_256_RATE, pk_hash, HQC_HASH_BYTES);
    sponge_absorb(state, sigma, HQC_K);
    sponge_absorb(state, ct, KEM_CT_BYTES);
    digest(state, DOMAIN_J, out, HQC_HASH_BYTES);
}
