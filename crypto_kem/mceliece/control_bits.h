/* The control bits of the Benes network: computing them, and moving whole words by them. */
#ifndef CBM4_MCELIECE_CONTROL_BITS_H
#define CBM4_MCELIECE_CONTROL_BITS_H

#include "cbm4.h"
#include "cbm4_config.h"

#define CONTROL_BYTES ((size_t)MCE_BENES_LAYERS * MCE_BENES_LAYER_BYTES)

typedef struct {
    uint32_t words[MCE_Q];
    uint16_t power[MCE_Q];
    uint16_t least[MCE_Q];
} control_scratch;

/* The official control bits (Bernstein, 2020) of the permutation `order`, which is destroyed.
 * Everything is secret. Returns CBM4_OK or CBM4_ERROR_CANCELLED. */
#define control_bits CBM4_NAME(control_bits)
int control_bits(uint8_t control[CONTROL_BYTES], uint16_t order[MCE_Q], control_scratch *scratch,
                 const cbm4_env *env);

/* Runs the network forwards, which leaves the old words[order[j]] at index j. Both are secret. */
#define permute_words CBM4_NAME(permute_words)
void permute_words(uint32_t words[MCE_Q], const uint8_t control[CONTROL_BYTES]);

/* The permutation that the control bits stand for. `words` is scratch. */
#define order_from_control CBM4_NAME(order_from_control)
void order_from_control(uint16_t order[MCE_Q], uint32_t words[MCE_Q],
                        const uint8_t control[CONTROL_BYTES]);

#endif
