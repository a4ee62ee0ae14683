/* The random number generator and the ways in which it fails. */
#include "chip.h"
#include <sys/random.h>

enum { CR = 0x00, SR = 0x04, DR = 0x08 };
enum { RNGEN = BIT(2) };
enum { DRDY = BIT(0), CECS = BIT(1), SECS = BIT(2), CEIS = BIT(5), SEIS = BIT(6) };

#define CLOCKS_PER_WORD 40
#define MAX_CLOCK_HZ 48e6
#define ALTERNATING_BITS 0xAAAAAAAAU

void rng_reset(struct chip *chip)
{
    chip->rng = (struct rng){.ready = NEVER};
}

static enum rng_fault fault(const struct chip *chip)
{
    bool begun = chip->status.rng_words >= chip->settings.rng_fault_from;
    return begun ? chip->settings.rng_fault : RNG_SOUND;
}

static uint32_t status(struct chip *chip)
{
    struct rng *rng = &chip->rng;
    double clock = rcc_rng_clock(chip);
    if (!(rng->cr & RNGEN)) {
        return rng->latched;
    }
    if (clock > MAX_CLOCK_HZ) {
        refuse(chip, "the RNG's clock is %g MHz, above the limit of 48", clock / 1e6);
    }
    if (clock < chip->status.hclk / 16.0 || fault(chip) == RNG_CLOCK) {
        rng->latched |= CEIS;
        return rng->latched | CECS;
    }
    if (rng->ready == NEVER) {
        rng->ready = now(chip) + CLOCKS_PER_WORD / clock;
    }
    uint32_t flags = now(chip) >= rng->ready && fault(chip) != RNG_DEAD ? DRDY : 0;
    if (fault(chip) == RNG_SEED) {
        rng->latched |= SEIS;
        flags |= SECS;
    }
    return rng->latched | flags;
}

static uint32_t take_word(struct chip *chip)
{
    struct rng *rng = &chip->rng;
    uint32_t flags = status(chip);
    if (!(flags & DRDY)) {
        if (!(flags & SEIS)) { /* discarding DR is part of the recovery from a seed error */
            refuse(chip, "RNG_DR is read while DRDY is clear");
        }
        return 0;
    }
    if (fault(chip) == RNG_SEED) {
        rng->last = ALTERNATING_BITS;
    } else if (fault(chip) != RNG_STUCK) {
        rng->last = next_random(&chip->rng_state);
        if (!chip->seeded && getentropy(&rng->last, sizeof rng->last) != 0) {
            refuse(chip, "the operating system gives no random bytes");
        }
    }
    chip->status.rng_words++;
    rng->ready = now(chip) + CLOCKS_PER_WORD / rcc_rng_clock(chip);
    return rng->last;
}

uint32_t rng_read(struct chip *chip, uint32_t offset)
{
    switch (offset) {
    case CR:
        return chip->rng.cr;
    case SR:
        return status(chip);
    case DR:
        return take_word(chip);
    default:
        refuse_register(chip, "RNG", offset);
        return 0;
    }
}

void rng_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (offset == CR && !(value & ~RNGEN)) {
        if (value != chip->rng.cr) {
            chip->rng.cr = value;
            chip->rng.ready = NEVER;
            status(chip);
        }
    } else if (offset == SR) {
        chip->rng.latched &= value;
    } else {
        refuse_register(chip, "RNG", offset);
    }
}
