/* Deterministic encryption, for encapsulation and for the check in decapsulation.
 *
 * Call the three functions in this order. The two halves of the ciphertext come one at a time, in
 * `sum`, so that neither needs room of its own. Those two calls return CBM4_OK or
 * CBM4_ERROR_CANCELLED. */
#ifndef CBM4_HQC_ENCRYPT_H
#define CBM4_HQC_ENCRYPT_H

#include "cbm4.h"
#include "workspace.h"

/* So v can be packed and unpacked like a whole vector, over the first bytes of the salt. */
CBM4_STATIC_ASSERT(HQC_CT_V + RING_BYTES <= KEM_CT_BYTES, a_whole_vector_fits_from_v_on);

/* Takes the message from the end of `word`. Sets `pk_hash`, and puts the shared secret at the start
 * of `derived`. */
#define encrypt_begin CBM4_NAME(encrypt_begin)
void encrypt_begin(hqc_workspace *w, const uint8_t *pk, const uint8_t salt[HQC_SALT_BYTES]);

/* sum = Encode(message) + s * r2 + e, of which v is the first HQC_CODE_WORDS words. */
#define encrypt_v CBM4_NAME(encrypt_v)
int encrypt_v(hqc_workspace *w, const uint8_t *pk, const cbm4_env *env);

/* sum = u = r1 + h * r2. */
#define encrypt_u CBM4_NAME(encrypt_u)
int encrypt_u(hqc_workspace *w, const uint8_t *pk, const cbm4_env *env);

#endif
