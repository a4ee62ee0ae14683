/* Modelled time: what happens when, and skipping the time in which nothing does. */
#include "chip.h"

#define POLL_CYCLES 400    /* the longest turn of a loop that counts as only waiting */
#define POLLS_TO_SKIP 2    /* repeats of one answer after which it does */
#define SKIP_SECONDS 0.001 /* the most by which a skip delays the firmware's own time-out */
#define FEEDING 1          /* in place of a register's address */

double now(const struct chip *chip)
{
    double cycles = (double)(chip->status.cycles - chip->epoch_cycles);
    return chip->epoch_seconds + cycles / chip->status.hclk;
}

void set_hclk(struct chip *chip, uint32_t hz)
{
    chip->epoch_seconds = now(chip);
    chip->epoch_cycles = chip->status.cycles;
    chip->status.hclk = hz;
}

static double earlier(double a, double b)
{
    return a < b ? a : b;
}

/* The first cycle at which an event is due or `limit` has passed. It lies in the future. */
static uint64_t next_event(const struct chip *chip, double limit)
{
    double moment = earlier(earlier(limit, chip->until), chip->settings.cut_time);
    moment = earlier(moment, earlier(chip->flash.done, chip->watchdog.expiry));
    moment = earlier(moment, earlier(chip->usart.sent, chip->line.arrival));
    double ahead = (moment - chip->epoch_seconds) * chip->status.hclk;
    uint64_t cycle = chip->epoch_cycles + (ahead > 0 ? (uint64_t)ahead + 1 : 0);
    cycle = cycle < chip->counters.zero_cycle ? cycle : chip->counters.zero_cycle;
    return cycle > chip->status.cycles ? cycle : chip->status.cycles + 1;
}

bool must_stop(const struct chip *chip)
{
    return chip->outcome != RAN || chip->yield || chip->reset_request || chip->remap ||
           chip->retranslate || chip->exceptions.fault;
}

/* To be called after anything that may have moved an event. */
void schedule(struct chip *chip)
{
    if (usart_interrupts(chip) && !chip->exceptions.active[USART2_INTERRUPT]) {
        set_pending(chip, USART2_INTERRUPT, true);
    }
    bool urgent = must_stop(chip) || flash_busy(chip) || chip->exceptions.pending_count;
    chip->deadline = urgent ? 0 : next_event(chip, NEVER);
}

/* Lets everything happen that is due. */
void advance(struct chip *chip)
{
    double moment = now(chip);
    if (chip->state == OFF) {
        return;
    }
    if (chip->flash.done <= moment) {
        flash_finish(chip);
    }
    while (chip->usart.sent <= moment) {
        usart_sent(chip);
    }
    while (chip->line.arrival <= moment) {
        usart_arrived(chip);
    }
    while (chip->counters.zero_cycle <= chip->status.cycles) {
        systick_wrapped(chip);
    }
    if (chip->watchdog.expiry <= moment) {
        chip->watchdog.expiry = NEVER;
        chip->status.watchdog_resets++;
        request_reset(chip, WATCHDOG_RESET);
    }
    if (chip->settings.cut_time <= moment) {
        cut_power(chip);
    }
    chip->yield |= chip->until <= moment;
    schedule(chip);
}

static void skip(struct chip *chip, double limit)
{
    uint64_t cycle = next_event(chip, limit);
    if (flash_busy(chip)) {
        chip->status.flash_cycles += cycle - chip->status.cycles;
    } else if (chip->usart.sent == NEVER && chip->line.arrival == NEVER) {
        chip->status.idle_seconds += (double)(cycle - chip->status.cycles) / chip->status.hclk;
    }
    chip->status.cycles = cycle;
    advance(chip);
}

/* Passes the time to the next event. */
void idle(struct chip *chip)
{
    skip(chip, NEVER);
}

/* Stalls an access that cannot be left half done, even past the end of the run. */
void wait_for_flash(struct chip *chip)
{
    double until = chip->until;
    chip->until = NEVER;
    while (flash_busy(chip) && !chip->reset_request) {
        idle(chip);
    }
    chip->until = until;
    advance(chip);
}

static uint32_t hash_registers(const struct chip *chip)
{
    uint32_t hash = cpu_get(chip, UC_ARM_REG_LR);
    for (int name = UC_ARM_REG_R0; name <= UC_ARM_REG_R12; name++) {
        hash = hash * 0x01000193U + cpu_get(chip, name);
    }
    return hash;
}

/* Called for each read of a status register. Once a tight loop has seen the same value a few
 * times, time is skipped, unless the loop counts its turns while nothing is on its way: that count
 * is a time-out, which skipping would stretch. */
void note_poll(struct chip *chip, uint32_t address, uint32_t value, bool change_is_due)
{
    struct poll *poll = &chip->poll;
    bool repeated = poll->address == address && poll->value == value &&
                    chip->status.cycles - poll->cycle <= POLL_CYCLES;
    poll->count = repeated ? poll->count + 1 : 0;
    poll->address = address;
    poll->value = value;
    if (poll->count >= POLLS_TO_SKIP && !must_stop(chip)) {
        double limit = now(chip) + earlier(SKIP_SECONDS, chip->watchdog.period / 4);
        if (poll->read_clock || change_is_due) {
            skip(chip, limit);
        } else {
            uint32_t before = poll->registers;
            poll->registers = hash_registers(chip);
            if (poll->registers == before) {
                skip(chip, limit);
            }
        }
    }
    poll->read_clock = false;
    poll->cycle = chip->status.cycles;
}

/* A loop that does nothing but feed the watchdog waits as well. */
void note_feed(struct chip *chip)
{
    if (chip->poll.address == FEEDING || chip->status.cycles - chip->poll.cycle > POLL_CYCLES) {
        note_poll(chip, FEEDING, 0, false);
    }
}
