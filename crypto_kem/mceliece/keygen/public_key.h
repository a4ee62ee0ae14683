/* The second half of key generation: from the factors of M to its inverse and the public key. */
#ifndef CBM4_MCELIECE_PUBLIC_KEY_H
#define CBM4_MCELIECE_PUBLIC_KEY_H

#include "key_rows.h"
#include "lup.h"

typedef struct {
    lup_state lup;
    key_rows_state rows;
} public_key_state;

/* The systematic form (I | T) = M^-1 H, which ends MatGen, step 3. It solves for M^-1 a panel at a
 * time.
 *   pk             null, or takes the rows of T
 *   inverse        null, or takes the blocks of M^-1, which are secret
 *   factors, code  as factoring.h left them for `sk`
 * Returns CBM4_OK, CBM4_ERROR_SINK, CBM4_ERROR_STORAGE or CBM4_ERROR_CANCELLED. */
#define public_key_write CBM4_NAME(public_key_write)
int public_key_write(const cbm4_sink *pk, const cbm4_sink *inverse, const uint8_t *sk,
                     const scratch_log *factors, const goppa_code *code, public_key_state *state);

#endif
