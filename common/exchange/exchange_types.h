/* What the exchange and its signature check add to cbm4.h. */
#ifndef CBM4_EXCHANGE_TYPES_H
#define CBM4_EXCHANGE_TYPES_H

#include "cbm4.h"

enum {
    CBM4_ERROR_SOURCE = -32,    /* the source failed or ended */
    CBM4_ERROR_VERSION = -33,   /* the bytes are no offer of this version */
    CBM4_ERROR_SET = -34,       /* the offer names another set */
    CBM4_ERROR_TRUST = -35,     /* a signed key where a pinned one is expected, or the reverse */
    CBM4_ERROR_PIN = -36,       /* the key's hash is not the pinned one */
    CBM4_ERROR_SIGNATURE = -37, /* the signature is invalid */
    CBM4_ERROR_EPHEMERAL = -38  /* this family's keys must not be used twice, so not be pinned */
};

/* Gives an input in order: fills all of `out` and returns 0, or returns non-zero to end the call.
 * The library has no clock, so time limits are the callback's duty. */
typedef struct {
    int (*read)(void *context, uint8_t *out, size_t length);
    void *context;
} cbm4_source;

/* Returns CBM4_OK or CBM4_ERROR_SOURCE. */
static inline int cbm4_source_read(const cbm4_source *source, uint8_t *out, size_t length)
{
    if (source->read(source->context, out, length) != 0) {
        return CBM4_ERROR_SOURCE;
    }
    return CBM4_OK;
}

#endif
