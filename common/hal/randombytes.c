#include "randombytes.h"

#include "hal.h"

int randombytes(uint8_t *out, size_t length)
{
    return hal_random(out, length);
}
