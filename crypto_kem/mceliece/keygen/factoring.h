/* A secret key together with the factors of its matrix, which go to scratch storage. */
#ifndef CBM4_MCELIECE_FACTORING_H
#define CBM4_MCELIECE_FACTORING_H

#include "elimination.h"
#include "secret_key.h"

/* Lies over a secret_key_state, and spares as much of it as the test needs. */
typedef struct {
    uint8_t next_seed[MCE_SEED_BYTES];
    uint16_t order[MCE_ORDER];
    elimination_state elimination;
    panel_row blocks[32 * MCE_RANK_TEST_BLOCKS];
} secret_key_trial;

/* secret_key_search with lup_factor as its test, which also leaves the key's `factors`.
 *   trial  null, or the address of `state`, to test each matrix in RAM before it is stored */
#define secret_key_generate CBM4_NAME(secret_key_generate)
int secret_key_generate(uint8_t *sk, const uint8_t *seed, scratch_log *factors, goppa_code *code,
                        secret_key_state *state, secret_key_trial *trial);

/* The factors of MatGen, step 3, again from a finished secret key. Returns CBM4_ERROR_KEY if its
 * matrix is singular. */
#define secret_key_factor CBM4_NAME(secret_key_factor)
int secret_key_factor(const uint8_t *sk, scratch_log *factors, goppa_code *code,
                      secret_key_state *state);

#endif
