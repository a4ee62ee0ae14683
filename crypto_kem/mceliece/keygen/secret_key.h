/* The first half of key generation: from a seed to the secret key. */
#ifndef CBM4_MCELIECE_SECRET_KEY_H
#define CBM4_MCELIECE_SECRET_KEY_H

#include "control_bits.h"
#include "goppa.h"
#include "lup.h"
#include "ordering.h"
#include "sha3.h"

typedef struct {
    uint8_t next_seed[MCE_SEED_BYTES];
    uint16_t order[MCE_Q];
    union {
        struct {
            sponge hash;
            ordering_scratch ordering;
        } expansion;
        goppa_scratch goppa;
        lup_state lup;
        control_scratch control;
    } phase;
} secret_key_state;

/* MatGen as far as it can fail, on the code and the order of an attempt. It takes `order` and
 * `pivot_word`, and returns, as lup_factor does. It may use the `phase` of the state. */
typedef struct {
    int (*run)(void *context, uint16_t *order, uint8_t *pivot_word);
    void *context;
} matrix_test;

/* SeededKeyGen, steps 1 to 4. From the seed at the start of `sk`: its s, the order, the input
 * `beta` of Irreducible, and the next seed. Returns as field_ordering does. */
#define secret_key_expand CBM4_NAME(secret_key_expand)
int secret_key_expand(uint8_t *sk, secret_key_state *state, uint8_t *beta, const cbm4_env *env);

/* KeyGen, or SeededKeyGen if there is a `seed`, all but the matrix T: makes attempts until one
 * passes `test`, writes `sk` (step 9), and leaves `code` describing that key.
 *   seed  MCE_SEED_BYTES, which may be the start of `sk`, or null to draw them */
#define secret_key_search CBM4_NAME(secret_key_search)
int secret_key_search(uint8_t *sk, const uint8_t *seed, const matrix_test *test, goppa_code *code,
                      secret_key_state *state, const cbm4_env *env);

#endif
