/* The DWT's cycle counter, and SysTick. Neither ticks: both are derived from the cycle count. */
#include "chip.h"

enum { DWT_CTRL = 0x00, CYCCNT = 0x04, LAR = 0xFB0, CYCCNTENA = BIT(0), TRCENA = BIT(24) };
enum { CSR = 0x00, RVR = 0x04, CVR = 0x08 };
enum { ENABLE = BIT(0), TICKINT = BIT(1), CLKSOURCE = BIT(2), COUNTFLAG = BIT(16) };

#define FOUR_COMPARATORS 0x40000000U
#define SYSTICK_MASK 0xFFFFFFU
#define STOPPED UINT64_MAX

/* The counters' values are undefined after a reset. */
void counters_reset(struct chip *chip)
{
    uint64_t noise = next_random(&chip->noise_state);
    chip->counters = (struct counters){.cyccnt = noise,
                                       .cvr = noise >> 40,
                                       .rvr = noise >> 16 & SYSTICK_MASK,
                                       .zero_cycle = STOPPED};
}

static uint32_t counted_cycles(const struct chip *chip)
{
    bool running = (chip->counters.demcr & TRCENA) && (chip->counters.dwt_ctrl & CYCCNTENA);
    return running ? chip->status.cycles : 0;
}

/* Changes a register that starts or stops CYCCNT. */
static void set_control(struct chip *chip, uint32_t *control, uint32_t value)
{
    chip->counters.cyccnt += counted_cycles(chip);
    *control = value;
    chip->counters.cyccnt -= counted_cycles(chip);
}

void set_demcr(struct chip *chip, uint32_t value)
{
    set_control(chip, &chip->counters.demcr, value);
}

static bool dwt_answers(struct chip *chip, uint32_t offset)
{
    if (!(chip->counters.demcr & TRCENA)) {
        refuse(chip, "the DWT is used before TRCENA is set in DEMCR");
    } else if (offset != DWT_CTRL && offset != CYCCNT && offset != LAR) {
        refuse_register(chip, "DWT", offset);
    } else {
        return offset != LAR; /* the Cortex-M4 has no lock, and ignores its key */
    }
    return false;
}

uint32_t dwt_read(struct chip *chip, uint32_t offset)
{
    if (!dwt_answers(chip, offset)) {
        return 0;
    }
    chip->poll.read_clock = true;
    return offset == CYCCNT ? chip->counters.cyccnt + counted_cycles(chip)
                            : chip->counters.dwt_ctrl | FOUR_COMPARATORS;
}

void dwt_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (!dwt_answers(chip, offset)) {
        return;
    }
    if (offset == CYCCNT) {
        chip->counters.cyccnt = value - counted_cycles(chip);
    } else {
        set_control(chip, &chip->counters.dwt_ctrl, value);
    }
}

static unsigned tick_cycles(const struct counters *c)
{
    return c->csr & CLKSOURCE ? 1 : 8;
}

/* Counts down from `value` at `cycle`. From 0, the next tick loads RVR. */
static void count_from(struct counters *c, uint64_t cycle, uint32_t value)
{
    uint32_t ticks = value ? value : c->rvr + 1;
    bool runs = (c->csr & ENABLE) && (value || c->rvr);
    c->cvr = value;
    c->reload_cycle = value ? cycle : cycle + tick_cycles(c);
    c->zero_cycle = runs ? cycle + (uint64_t)ticks * tick_cycles(c) : STOPPED;
}

static uint32_t current_value(const struct chip *chip)
{
    const struct counters *c = &chip->counters;
    if (c->zero_cycle == STOPPED || chip->status.cycles < c->reload_cycle) {
        return c->cvr;
    }
    return (c->zero_cycle - chip->status.cycles + tick_cycles(c) - 1) / tick_cycles(c);
}

void systick_wrapped(struct chip *chip)
{
    struct counters *c = &chip->counters;
    c->csr |= COUNTFLAG;
    if (c->csr & TICKINT) {
        set_pending(chip, SYSTICK, true);
    }
    count_from(c, c->zero_cycle, 0);
}

uint32_t systick_read(struct chip *chip, uint32_t offset)
{
    uint32_t csr = chip->counters.csr;
    chip->poll.read_clock = true;
    switch (offset) {
    case CSR:
        chip->counters.csr &= ~COUNTFLAG;
        return csr;
    case RVR:
        return chip->counters.rvr;
    case CVR:
        return current_value(chip);
    default:
        refuse_register(chip, "SysTick", offset);
        return 0;
    }
}

void systick_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    struct counters *c = &chip->counters;
    uint32_t current = current_value(chip);
    if (offset == CSR) {
        c->csr = (c->csr & COUNTFLAG) | (value & (ENABLE | TICKINT | CLKSOURCE));
    } else if (offset == RVR) {
        c->rvr = value & SYSTICK_MASK;
    } else if (offset == CVR) {
        c->csr &= ~COUNTFLAG;
        current = 0;
    } else {
        refuse_register(chip, "SysTick", offset);
    }
    count_from(c, chip->status.cycles, current);
}
