/* What every part of a virtual chip shares: its time, its noise, and the requests that end a run.
 *
 * Unicorn is stopped between blocks, never from a register access: those leave a request here,
 * set the deadline to 0 and return. */
#ifndef CBM4_MACHINE_H
#define CBM4_MACHINE_H

#include "../model/accelerator.h"
#include "host.h"
#include <math.h>

#define NEVER INFINITY
#define NO_CYCLE UINT64_MAX
#define BIT(n) (1U << (n))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRIVATE_BUS 0xE0000000U /* a megabyte, with the core's own registers */

enum reset_cause { NO_RESET, POWER_RESET, PIN_RESET, SOFTWARE_RESET, WATCHDOG_RESET };

struct machine {
    struct settings settings;
    struct status status;

    uint64_t deadline;     /* the cycle at which the block hook must next attend */
    uint8_t suspect;       /* block traits that make it attend sooner */
    bool wait_states;      /* the accelerator is being modelled */
    uint32_t pc;           /* of the running block, or of its last checked access */
    uint64_t epoch_cycles; /* the last change of clock */
    double epoch_seconds, until;
    struct pipeline pipeline;

    enum { BOOTING, RUNNING, SLEEPING, CALLING_HOST, LOCKED_UP, OFF } state;
    enum outcome outcome;
    enum reset_cause reset_request, last_reset;
    bool yield;        /* the host has what it waits for */
    bool remap;        /* Unicorn's address translations are out of date */
    bool retranslate;  /* and so is its translated code */
    bool stopped;      /* by a hook, which has dealt with the cause */
    bool interrupted;  /* or within a block, */
    bool abandoned;    /* perhaps in the middle of an access; `abandoned_context` then holds */
    bool fetch_missed; /* or for want of memory to run from */
    bool block_paid;   /* what runs next is the rest of a block that has been counted */
    int trap;          /* Unicorn's number for an exception that it raised, or -1 */

    uc_engine *uc;
    uc_context *reset_context, *abandoned_context;
    uint32_t systick_calibration;
    bool seeded;
    uint64_t rng_state, noise_state;
    uint64_t reset_noise; /* for the registers that a reset leaves undefined */

    /* The parts, each of which has its own header. */
    struct memory_map *map;
    struct exceptions *exceptions;
    struct mpu *mpu;
    struct fpu *fpu;
    struct debug *debug;
    struct line *line;
    struct poll *poll;
    struct device *devices;       /* a list through `next` */
    struct device *timed_devices; /* through `next_timed`: those with events or an interrupt */
    struct device *clocks, *flash, *console;

    struct accelerator art;
};

static inline bool on_private_bus(uint32_t address)
{
    return address >> 20 == PRIVATE_BUS >> 20;
}

/* Ends the run at the next block. The first reason is the one reported. */
void refuse(struct machine *machine, const char *format, ...) __attribute__((format(printf, 2, 3)));

void request_reset(struct machine *machine, enum reset_cause cause);

/* Whether the rest of the running block must have no effect. */
static inline bool going_down(const struct machine *machine)
{
    return machine->state == OFF || machine->reset_request;
}

/* Modelled seconds since the machine was made. */
static inline double now(const struct machine *machine)
{
    double cycles = (double)(machine->status.cycles - machine->epoch_cycles);
    return machine->epoch_seconds + cycles / machine->status.hclk;
}

void set_hclk(struct machine *machine, uint32_t hz);

uint64_t next_random(uint64_t *state);

/* Bits for whatever the chip leaves undefined. */
uint64_t noise(struct machine *machine);

/* The core's registers, by Unicorn's names. */
uint32_t cpu_get(const struct machine *machine, int name);
void cpu_set(struct machine *machine, int name, uint32_t value);

#endif
