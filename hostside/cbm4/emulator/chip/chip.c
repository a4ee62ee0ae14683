/* Puts a chip together, powers and resets it. board.py is the only caller. */
#include "chip.h"
#include "../cortex_m4/cpu.h"
#include "../cortex_m4/events.h"
#include "../cortex_m4/exceptions.h"
#include "../cortex_m4/line.h"
#include "../cortex_m4/polling.h"
#include "../cortex_m4/system/debug.h"
#include "../cortex_m4/system/dwt.h"
#include "../cortex_m4/system/fpu.h"
#include "../cortex_m4/system/identity.h"
#include "../cortex_m4/system/mpu.h"
#include "../cortex_m4/system/scb.h"
#include "../cortex_m4/system/systick.h"
#include <stdlib.h>

/* One allocation, which the machine begins. */
struct parts {
    struct machine machine;
    struct memory_map map;
    struct exceptions exceptions;
    struct mpu mpu;
    struct fpu fpu;
    struct debug debug;
    struct poll poll;
    struct line line;
};

static void reset(struct machine *machine, enum reset_cause cause)
{
    devices_cut_short(machine);
    forget_code_in_ram(machine);
    poll_reset(machine->poll);
    machine->pipeline = (struct pipeline){0};
    machine->suspect = BLOCK_SPINS | BLOCK_EXCLUSIVE;
    machine->block_paid = machine->debug->fault_shown = machine->status.exit_called = false;
    machine->status.halt = NOT_HALTED;
    machine->last_reset = cause;
    machine->reset_noise = noise(machine);
    for (struct device *device = machine->devices; device; device = device->next) {
        device_reset(device);
    }
    machine->status.fault[0] = '\0';
    machine->reset_request = NO_RESET;
    machine->remap = true;
    machine->state = BOOTING;
}

/* Also throws away the bytes that are on their way in either direction. */
void chip_restart(struct machine *machine, bool power_cycle)
{
    power_cycle |= machine->state == OFF;
    if (power_cycle) {
        fill_ram_with_noise(machine);
    }
    line_clear(machine->line);
    reset(machine, power_cycle ? POWER_RESET : PIN_RESET);
}

void chip_close(struct machine *machine)
{
    cpu_close(machine);
    devices_free(machine);
    memory_close(machine->map);
    line_close(machine->line);
    free(machine);
}

static bool add_devices(struct machine *machine, const struct chip *chip)
{
    /* The first that covers an address answers there. */
    static const struct device_entry *const core[] = {
        &dwt_entry,      &systick_entry,   &mpu_entry, &cpacr_entry, &fpu_entry,
        &features_entry, &component_entry, &scb_entry, &itm_entry,   NULL};
    bool added = true;
    for (unsigned i = 0; added && core[i]; i++) {
        added = device_add(machine, core[i]);
    }
    for (unsigned i = 0; added && i < chip->device_count; i++) {
        added = device_add(machine, &chip->devices[i]);
    }
    return added;
}

/* Returns null if memory is short. Unless `seeded`, the RNG draws from the operating system. */
struct machine *chip_open(const struct chip *chip, const struct layout *layout,
                          const struct settings *settings, bool seeded, uint64_t seed)
{
    struct parts *parts = calloc(1, sizeof *parts);
    if (!parts) {
        return NULL;
    }
    parts->map.gaps = chip->gaps;
    parts->map.gap_count = chip->gap_count;
    parts->exceptions.count = FIRST_INTERRUPT + chip->interrupts;
    parts->exceptions.priority_bits = chip->priority_bits;
    struct machine *machine = &parts->machine;
    machine->map = &parts->map;
    machine->exceptions = &parts->exceptions;
    machine->mpu = &parts->mpu;
    machine->fpu = &parts->fpu;
    machine->debug = &parts->debug;
    machine->poll = &parts->poll;
    machine->line = &parts->line;
    machine->settings = *settings;
    machine->systick_calibration = chip->systick_calibration;
    machine->seeded = seeded;
    machine->rng_state = next_random(&seed);
    machine->noise_state = next_random(&seed);
    machine->status.hclk = 1;
    if (!memory_open(machine->map, chip->memories, chip->memory_count, layout) ||
        !add_devices(machine, chip) || !cpu_open(machine)) {
        chip_close(machine);
        return NULL;
    }
    chip_restart(machine, true);
    return machine;
}

/* Runs until the moment `until`, until `wanted` bytes wait for the host, or until `stop_byte`
 * comes, which may be -1. */
enum outcome chip_run(struct machine *machine, double until, size_t wanted, int stop_byte)
{
    machine->until = until;
    line_await(machine->line, wanted, stop_byte);
    machine->yield = machine->status.halt > FOR_SEMIHOSTING;
    machine->outcome = machine->state == OFF ? POWER_CUT : RAN;
    while (machine->outcome == RAN && !machine->yield) {
        if (machine->reset_request) {
            machine->status.resets++;
            reset(machine, machine->reset_request);
        }
        cpu_run(machine);
    }
    return machine->outcome;
}

double chip_seconds(const struct machine *machine)
{
    return now(machine);
}

/* Returns false if memory is short. */
bool chip_send(struct machine *machine, const uint8_t *data, size_t size)
{
    return line_queue(machine, data, size);
}

/* `out` has room for OUTPUT_BYTES. */
size_t chip_receive(struct machine *machine, uint8_t *out)
{
    return line_collect(machine->line, out);
}

size_t chip_unsent(const struct machine *machine)
{
    return line_unsent(machine->line);
}

size_t chip_withdraw(struct machine *machine, uint8_t *out, size_t most)
{
    return line_withdraw(machine->line, out, most);
}

/* Whether firmware would notice a byte now, given that it has `polled` the console or not. */
bool chip_listens(const struct machine *machine, bool polled)
{
    const struct device *console = machine->console;
    return (polled || machine->exceptions->enabled[FIRST_INTERRUPT + console->entry.irq]) &&
           (!console->entry.type->can_receive || console->entry.type->can_receive(console));
}

/* With the core at rest, lets the console send what it still holds. */
void chip_drain(struct machine *machine)
{
    machine->until = NEVER;
    while (machine->console->due != NEVER && machine->state != OFF) {
        idle(machine, NEVER);
    }
}

/* The bytes of that range, or null unless it lies within one memory. */
const uint8_t *chip_memory(const struct machine *machine, uint32_t address, uint32_t size)
{
    return memory_bytes(machine->map, address, size);
}

/* As a debug probe would. */
void chip_set_demcr(struct machine *machine, uint32_t value)
{
    dwt_set_demcr(device_named(machine, dwt_entry.name), value);
}

/* Replaces all of the flash, as from outside the chip. */
void chip_load(struct machine *machine, const uint8_t *contents)
{
    device_cut_short(machine->flash);
    replace_flash(machine, contents);
}
