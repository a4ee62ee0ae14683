#include "hashes.h"

CBM4_INLINE void begin(sponge *hash, hash_purpose purpose)
{
    static const uint8_t prefixes[] = {HASH_KEY, HASH_MESSAGE, HASH_DERIVE, HASH_SHARED_SECRET};
    sponge_init(hash, SHAKE256_RATE);
    sponge_absorb(hash, &prefixes[purpose], 1);
}

void hash_seed(sponge *hash, hash_purpose purpose, const uint8_t *seed)
{
    begin(hash, purpose);
    sponge_absorb(hash, seed, MDPC_SECRET_BYTES);
    sponge_finish(hash, SHAKE_SUFFIX);
}

void hash_message(derivation *derived, uint32_t *message)
{
    begin(&derived->hash, HASH_DERIVE);
    mdpc_absorb(&derived->hash, message);
    sponge_finish(&derived->hash, SHAKE_SUFFIX);
    sponge_squeeze(&derived->hash, derived->key, sizeof derived->key);
    mdpc_sample(derived->error, MDPC_T, 2 * RING_R, &derived->hash);
}

void hash_shared_secret(uint8_t *ss, derivation *derived, const uint8_t *ct)
{
    begin(&derived->hash, HASH_SHARED_SECRET);
    sponge_absorb(&derived->hash, derived->key, sizeof derived->key);
    sponge_absorb(&derived->hash, ct, KEM_CT_BYTES);
    sponge_finish(&derived->hash, SHAKE_SUFFIX);
    sponge_squeeze(&derived->hash, ss, KEM_SS_BYTES);
}
