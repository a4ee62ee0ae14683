/* SHA-256 (FIPS 180-4), in which known answers are published. For fewer than 2^32 bytes. */
#ifndef CBM4_SHA256_H
#define CBM4_SHA256_H

#include <stddef.h>
#include <stdint.h>

#define SHA256_BYTES 32
#define SHA256_BLOCK_BYTES 64

typedef struct {
    uint32_t chain[8];
    uint32_t length;
    uint8_t block[SHA256_BLOCK_BYTES];
} sha256_state;

void sha256_init(sha256_state *state);
void sha256_add(sha256_state *state, const uint8_t *data, size_t length);

/* The digest of what has been added so far; more may be added afterwards. */
void sha256_digest(const sha256_state *state, uint8_t out[SHA256_BYTES]);

#endif
