/* Accounts for time and stack. Spans nest, and so do pauses. */
#ifndef CBM4_METER_H
#define CBM4_METER_H

#include "harness.h"

typedef struct {
    uint64_t cycles, flash_cycles, hash_cycles;
    uint32_t erases;
} meter_reading;

typedef struct meter_span {
    meter_reading start;
    uintptr_t stack_top, stack_low;
    struct meter_span *outer;
    bool was_masked;
} meter_span;

/* meter_end adds what was spent since meter_begin to `cost`, and raises its stack figure to the
 * depth reached below their caller. An inner span's stack is not the outer one's, but its time is,
 * unless it lies in a pause. */
void meter_begin(meter_span *span);
void meter_end(meter_span *span, harness_cost *cost);

typedef struct {
    uint64_t time, cycles, hash_cycles;
} meter_pause;

/* The time between these is no computation of the spans that are open. */
void meter_suspend(meter_pause *pause);
void meter_resume(const meter_pause *pause);

/* meter_resume after a pause that was spent writing flash. */
void meter_resume_after_flash(const meter_pause *pause, uint32_t erases);

/* A sink that passes everything to `inner` within a pause. */
cbm4_sink meter_paused_sink(const cbm4_sink *inner);

/* Clears the caller's `cost`, or `spare` if that is null, and returns the one that it cleared. */
harness_cost *meter_open_account(harness_cost *cost, harness_cost *spare, size_t workspace_bytes);

#endif
