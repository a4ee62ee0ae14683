#include "meter.h"

/* With PROFILE_HASHING, the sponge adds to this. The name is pqm4's. */
unsigned long long hash_cycles;

static uint64_t paused_cycles, flash_cycles;
static uint32_t erase_count;
static bool measuring_stack;
static meter_span *innermost;

void harness_measure_stack(bool on)
{
    measuring_stack = on;
}

static void note_stack(meter_span *span)
{
    uintptr_t mark = hal_stack_low_mark();
    span->stack_low = CBM4_MIN(span->stack_low, mark);
}

/* An interrupt's frame would count as the operation's stack, so interrupts wait. The progress
 * callback reads the clock often enough meanwhile. */
__attribute__((noinline)) void meter_begin(meter_span *span)
{
    span->outer = innermost;
    innermost = span;
    if (measuring_stack) {
        span->was_masked = hal_mask_interrupts(true);
        span->stack_top = span->stack_low = (uintptr_t)__builtin_dwarf_cfa();
        if (span->outer) {
            note_stack(span->outer);
        }
        hal_spraystack();
    }
    span->start = (meter_reading){0, flash_cycles, hash_cycles, erase_count};
    span->start.cycles = hal_get_time() - paused_cycles;
}

__attribute__((noinline)) void meter_end(meter_span *span, harness_cost *cost)
{
    cost->cycles += hal_get_time() - paused_cycles - span->start.cycles;
    cost->flash_cycles += flash_cycles - span->start.flash_cycles;
    cost->hash_cycles += hash_cycles - span->start.hash_cycles;
    cost->erases += erase_count - span->start.erases;
    innermost = span->outer;
    if (measuring_stack) {
        note_stack(span);
        size_t depth = span->stack_low ? span->stack_top - span->stack_low : HAL_STACK_OVERFLOW;
        cost->stack_bytes = CBM4_MAX(cost->stack_bytes, depth);
        if (span->outer) {
            hal_spraystack();
        }
        hal_mask_interrupts(span->was_masked);
    }
}

void meter_suspend(meter_pause *pause)
{
    pause->time = hal_get_time();
    pause->cycles = paused_cycles;
    pause->hash_cycles = hash_cycles;
}

/* Assigning, where adding would count the pauses within this one twice. */
void meter_resume(const meter_pause *pause)
{
    hash_cycles = pause->hash_cycles;
    paused_cycles = pause->cycles - pause->time + hal_get_time();
}

void meter_resume_after_flash(const meter_pause *pause, uint32_t erases)
{
    erase_count += erases;
    meter_resume(pause);
    flash_cycles += paused_cycles - pause->cycles;
}

static int write_in_pause(void *context, const uint8_t *data, size_t length)
{
    const cbm4_sink *inner = context;
    meter_pause pause;
    meter_suspend(&pause);
    int status = inner->write(inner->context, data, length);
    meter_resume(&pause);
    return status;
}

cbm4_sink meter_paused_sink(const cbm4_sink *inner)
{
    return (cbm4_sink){write_in_pause, (void *)inner};
}

harness_cost *meter_open_account(harness_cost *cost, harness_cost *spare, size_t workspace_bytes)
{
    harness_cost *account = cost ? cost : spare;
    *account = (harness_cost){.workspace_bytes = workspace_bytes};
    return account;
}
