/* The F407's random number generator, with the checks that RM0090 asks for. Both back ends use
 * this, since libopencm3's reader neither compares words nor gives up. */
#include "back_end.h"
#include "cortex_m4.h"
#include <string.h>

#define RNG_CR REGISTER(0x50060800)
#define RNG_CR_RNGEN BIT(2)
#define RNG_SR REGISTER(0x50060804)
#define RNG_SR_DRDY BIT(0)
#define RNG_SR_CLOCK_ERROR (BIT(1) | BIT(5)) /* now, or since the flags were cleared */
#define RNG_SR_SEED_ERROR (BIT(2) | BIT(6))
#define RNG_DR REGISTER(0x50060808)

/* A word takes at most 140 core cycles. */
#define POLL_LIMIT 10000

void rng_stop(void)
{
    RNG_CR = 0;
}

static bool next_word(uint32_t *word)
{
    for (unsigned polls = 0; polls < POLL_LIMIT; polls++) {
        uint32_t status = RNG_SR;
        if (status & (RNG_SR_CLOCK_ERROR | RNG_SR_SEED_ERROR)) {
            return false;
        }
        if (status & RNG_SR_DRDY) {
            *word = RNG_DR;
            return true;
        }
    }
    return false;
}

/* Each call spends its first word on the comparison, so no output has to be remembered. */
static bool fill(uint8_t *out, size_t length)
{
    uint32_t previous;
    if (!next_word(&previous)) {
        return false;
    }
    for (size_t at = 0; at < length;) {
        uint32_t word;
        if (!next_word(&word) || word == previous) {
            return false;
        }
        previous = word;
        if (length - at >= sizeof word) {
            memcpy(out + at, &word, sizeof word);
            at += sizeof word;
            continue;
        }
        for (; at < length; at++, word >>= 8) {
            out[at] = (uint8_t)word;
        }
    }
    return true;
}

int hal_random(uint8_t *out, size_t length)
{
    if (!(RNG_CR & RNG_CR_RNGEN)) {
        RNG_SR = 0;
        RNG_CR = RNG_CR_RNGEN;
    }
    if (!fill(out, length)) {
        rng_stop();
        memset(out, 0, length);
        return -1;
    }
    return 0;
}
