/* Measures the stack by painting it. */
#include "platform.h"

#define PAINT UINT32_C(0xDEADBEEF)
/* A frame need not write all of its words, so any write this near the end is an overflow. */
#define GUARD_WORDS 64
#define CALLER_SP() ((uintptr_t)__builtin_dwarf_cfa())

static uintptr_t painted_from;

__attribute__((noinline)) size_t hal_get_stack_size(void)
{
    uintptr_t end = (uintptr_t)(hal_stack_bottom + GUARD_WORDS);
    return CALLER_SP() > end ? CALLER_SP() - end : 0;
}

__attribute__((noinline)) void hal_spraystack(void)
{
    uintptr_t sp;
    __asm__ volatile("mov %0, sp" : "=r"(sp));
    painted_from = CALLER_SP();
    for (volatile uint32_t *word = hal_stack_bottom; (uintptr_t)word < sp; word++) {
        *word = PAINT;
    }
}

uintptr_t hal_stack_low_mark(void)
{
    const volatile uint32_t *word = hal_stack_bottom;
    while (*word == PAINT) {
        word++;
    }
    return word < hal_stack_bottom + GUARD_WORDS ? 0 : (uintptr_t)word;
}

size_t hal_checkstack(void)
{
    uintptr_t mark = hal_stack_low_mark();
    return mark ? painted_from - mark : HAL_STACK_OVERFLOW;
}
