/* The workspace of key generation, in RAM and in bounded RAM. All of it is secret. */
#ifndef CBM4_MCELIECE_KEYGEN_STATE_H
#define CBM4_MCELIECE_KEYGEN_STATE_H

#include "factoring.h"
#include "public_key.h"

typedef struct {
    goppa_code code;
    union {
        secret_key_state sk;
        public_key_state pk;
    } half;
} keygen_state;

#endif
