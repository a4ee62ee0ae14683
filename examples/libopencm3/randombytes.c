/* rng_get_random_blocking would hang on a broken RNG, and does not compare successive words as the
 * reference manual asks. */
#ifdef STM32F4
#include "randombytes.h"
#include <libopencm3/stm32/rng.h>
#include <string.h>

#define POLL_LIMIT 10000

static bool next_word(uint32_t *word)
{
    for (unsigned polls = 0; polls < POLL_LIMIT; polls++) {
        if (RNG_SR & (RNG_SR_SEIS | RNG_SR_CEIS)) {
            return false;
        }
        if (rng_get_random(word)) {
            return true;
        }
    }
    return false;
}

int randombytes(uint8_t *out, size_t length)
{
    uint32_t previous, word;
    if (!next_word(&previous)) {
        return -1;
    }
    for (size_t at = 0; at < length; at += sizeof word) {
        if (!next_word(&word) || word == previous) {
            return -1;
        }
        memcpy(out + at, &word, length - at < sizeof word ? length - at : sizeof word);
        previous = word;
    }
    return 0;
}
#endif
