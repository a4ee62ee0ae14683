/* What the files behind harness.h share. in_ram.c serves HARNESS_PK_IN_RAM, and bounded.c the
 * other two places of a public key. */
#ifndef CBM4_HARNESS_SHARED_H
#define CBM4_HARNESS_SHARED_H

#include "harness.h"

typedef union {
#if HARNESS_PK == HARNESS_PK_IN_RAM
    CBM4_NAME(keypair_workspace) keypair;
#else
    CBM4_NAME(keygen_workspace) keypair;
#endif
    CBM4_NAME(enc_workspace) enc;
    CBM4_NAME(dec_workspace) dec;
} any_workspace;

extern any_workspace harness_workspace;

/* What the library is given: it feeds the watchdog and passes on to harness_set_env's. */
extern const cbm4_env harness_env;

/* Adjacent blocks that hold no stored key, of any content. */
typedef struct {
    cbm4_storage storage;
    const uint8_t *memory;
    size_t first_block;
} flash_area;

/* Borrows flash for `scratch_bytes`, and below that for `pk_bytes`; either may be 0. Neither area
 * may move afterwards. Returns CBM4_OK or an error of the key store. */
int flash_borrow(flash_area *scratch, size_t scratch_bytes, flash_area *pk, size_t pk_bytes);

/* Writes `remaining` bytes from the start of `area`; the other members start at zero. It erases a
 * block on arriving there, unless that is blank. */
typedef struct {
    const flash_area *area;
    size_t remaining, written, waiting;
    uint8_t buffer[256];
} flash_writer;

int flash_append(flash_writer *writer, const uint8_t *data, size_t length);

#endif
