/* The steps that the QC-MDPC and BIKE KEMs share around their decoders. All data may be secret. */
#ifndef CBM4_MDPC_H
#define CBM4_MDPC_H

#include "bytes.h"
#include "compiler.h"
#include "ring.h"
#include "sha3.h"

/* Stops the build unless the family's sizes.h gives an operation room for this type. */
#define MDPC_WORKSPACE_FITS(type, bytes) \
    CBM4_STATIC_ASSERT(sizeof(type) <= ((bytes) + 7) / 8 * 8, type##_fits)

/* An error, or an estimate of one: position b * r + j is x^j in half b. */
typedef struct {
    uint32_t half[2][RING_WORDS];
} mdpc_error;

/* A position as a secret key stores it, in 2 or 4 bytes. */
CBM4_INLINE uint32_t mdpc_load_position(const uint8_t *stored, size_t position_bytes)
{
    return position_bytes == 2 ? load16(stored) : load32(stored);
}

/* Sample, the constant-weight sampler: `count` distinct positions below `bound`, from the next
 * 4 * count bytes of a sponge. */
#define mdpc_sample CBM4_NAME(mdpc_sample)
void mdpc_sample(uint32_t *positions, size_t count, uint32_t bound, sponge *stream);

/* Absorbs an element in its packed form, and leaves it as it was. */
#define mdpc_absorb CBM4_NAME(mdpc_absorb)
void mdpc_absorb(sponge *hash, uint32_t *element);

/* Adds the error with these MDPC_T positions. `scratch` has MDPC_ERROR_SCRATCH_WORDS. */
#define mdpc_add_error CBM4_NAME(mdpc_add_error)
void mdpc_add_error(mdpc_error *sum, const uint32_t *positions, uint32_t *scratch);

/* The re-encryption check of Decaps: the mask of the decoder's `estimate` being the error with
 * these MDPC_T positions. Destroys the estimate. `scratch` is as above. */
#define mdpc_mask_same_error CBM4_NAME(mdpc_mask_same_error)
uint32_t mdpc_mask_same_error(mdpc_error *estimate, const uint32_t *positions, uint32_t *scratch);

#endif
