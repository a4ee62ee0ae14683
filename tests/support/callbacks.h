/* Callbacks for the C drivers of tests. */
#ifndef TEST_CALLBACKS_H
#define TEST_CALLBACKS_H

#include "randombytes.h"
#include <string.h>

/* A sink; `context` points to the next place in memory. */
static inline int append(void *context, const uint8_t *data, size_t length)
{
    uint8_t **next = context;
    memcpy(*next, data, length);
    *next += length;
    return 0;
}

static inline int draw(void *context, uint8_t *out, size_t length)
{
    (void)context;
    return randombytes(out, length);
}

#endif
