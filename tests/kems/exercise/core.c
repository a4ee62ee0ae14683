/* The runtime on QEMU's mps2-an386: guard bytes, guard registers, and a fast SysTick. A soft-float
 * build runs with the FPU switched off. */
#include "cortex_m4.h"
#include "exercise.h"
#include "hal.h"

/* QEMU's loader writes these before the start. */
#define KEYS REGISTER(0x21F00000)
#define CASES_PER_KEY REGISTER(0x21F00004)
#define TICK_PERIOD REGISTER(0x21F00008)

#define CORE_VTOR REGISTER(0xE000ED08)
#define VECTORS 16
#define TICKS_PER_OPERATION 4096
#define GUARD_BYTES 32
#define GUARD 0xA5

/* guard.S */
void guard_call(void);
void guard_tick(void);
extern routine guard_target;

static HAL_SRAM uint8_t arena[3500 * 1024];
static size_t used;
static volatile routine interrupting;
static volatile uint32_t operations;

routine runtime_guard(routine function)
{
    guard_target = function;
    return guard_call;
}

void guard_violated(void)
{
    runtime_fail("a call changed r4-r11, s16-s31 or sp");
}

void *runtime_take(size_t size, unsigned offset)
{
    const size_t span = (GUARD_BYTES + offset + size + GUARD_BYTES + 7) / 8 * 8;
    require(span <= sizeof arena - used, "out of memory");
    uint8_t *start = memset(arena + used, GUARD, span);
    used += span;
    return start + GUARD_BYTES + offset;
}

void runtime_release(void *memory, size_t size)
{
    const uint8_t *bytes = memory;
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        require(*(bytes - 1 - i) == GUARD && bytes[size + i] == GUARD, "a guard byte changed");
    }
    used = (size_t)(bytes - GUARD_BYTES - arena) / 8 * 8;
}

void runtime_secret(const void *memory, size_t size)
{
    (void)memory;
    (void)size;
}

void runtime_public(const void *memory, size_t size)
{
    runtime_secret(memory, size);
}

bool runtime_may_be_secret(const void *memory, size_t size)
{
    runtime_secret(memory, size);
    return true;
}

void runtime_interrupt_with(routine operation)
{
    interrupting = operation;
}

/* Called by guard_tick. The period varies, so that it keeps in step with no loop, and starts only
 * at the end, so that the program gets on however long the handler takes. */
void guard_ticked(void)
{
    static uint32_t ticks;
    CORE_SYST_CSR = 0;
    if (interrupting && (++ticks % TICKS_PER_OPERATION == 0 || operations == 0)) {
        interrupting();
        operations++;
    }
    CORE_SYST_RVR = TICK_PERIOD + ticks % 61;
    CORE_SYST_CVR = 0;
    CORE_SYST_CSR = CORE_SYST_CSR_ENABLE | CORE_SYST_CSR_TICKINT | CORE_SYST_CSR_CORE_CLOCK;
}

void runtime_print(const char *text)
{
    hal_send((const uint8_t *)text, strlen(text));
}

void runtime_fail(const char *complaint)
{
    runtime_print("\nERROR ");
    hal_send_str(complaint);
    hal_send_str("#");
    hal_halt();
}

int main(void)
{
    static routine vectors[VECTORS] __attribute__((aligned(512)));
    hal_setup(CLOCK_FAST);
    CORE_SYST_CSR = 0;
#ifndef __ARM_FP
    CORE_CPACR &= ~CORE_CPACR_FPU;
#endif
    if (TICK_PERIOD != 0) {
        memcpy((void *)vectors, (const void *)(uintptr_t)CORE_VTOR, sizeof vectors);
        vectors[VECTORS - 1] = guard_tick;
        CORE_VTOR = (uintptr_t)vectors;
        guard_ticked();
    }
    core_synchronise();
    exercise(KEYS, CASES_PER_KEY);
    require(TICK_PERIOD == 0 || operations > 0, "no interrupt came");
    hal_send_str("#");
    return 0;
}
