/* SHAKE256 and SHA-3 (FIPS 202). All data may be secret and may have any alignment; time and
 * addresses depend on pointers and lengths only. The state is secret: keep it in a workspace. */
#ifndef CBM4_SHA3_H
#define CBM4_SHA3_H

#include "cbm4_config.h"
#include <stddef.h>
#include <stdint.h>

/* Rates in bytes: 200 less the capacity (FIPS 202, sections 6.1 and 6.2). */
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

/* The domain bits 1111 and 01, with the first bit of the padding (FIPS 202, appendix B.2). */
#define SHAKE_SUFFIX 0x1F
#define SHA3_SUFFIX 0x06

typedef struct {
    uint64_t lanes[25]; /* in the layout of the permutation's implementation */
    uint32_t position;
    uint32_t rate;
} sponge;

/* Starts Keccak[c] (FIPS 202, section 5.2) from the zero state. `rate` is a multiple of 8, such
 * as those above. */
#define sponge_init CBM4_SHARED_NAME(sponge_init)
void sponge_init(sponge *state, unsigned rate);

/* The absorbing phase (FIPS 202, Algorithm 8, step 6): appends `length` bytes to the input. */
#define sponge_absorb CBM4_SHARED_NAME(sponge_absorb)
void sponge_absorb(sponge *state, const uint8_t *in, size_t length);

/* Ends the input with a suffix and pad10*1 (FIPS 202, section 5.1). Call it once, between absorbing
 * and squeezing. */
#define sponge_finish CBM4_SHARED_NAME(sponge_finish)
void sponge_finish(sponge *state, uint8_t suffix);

/* The squeezing phase (FIPS 202, Algorithm 8, steps 8 to 10): the next `length` bytes of output. */
#define sponge_squeeze CBM4_SHARED_NAME(sponge_squeeze)
void sponge_squeeze(sponge *state, uint8_t *out, size_t length);

#endif
