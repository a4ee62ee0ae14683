#include "wipe.h"

#include "compiler.h"
#include <stdint.h>
#include <string.h>

#define STACK_WORDS 1024

/* gcc knows the attribute on every target, but stops with an error on some, such as PowerPC. */
#if defined(__has_attribute) && \
    (defined(__arm__) || defined(__aarch64__) || defined(__i386__) || defined(__x86_64__))
#if __has_attribute(zero_call_used_regs)
#define CLEARS_REGISTERS __attribute__((zero_call_used_regs("all")))
#endif
#endif
#ifndef CLEARS_REGISTERS
#define CLEARS_REGISTERS
#endif

void wipe(void *memory, size_t length)
{
#if defined(__GNUC__)
    memset(memory, 0, length);
    __asm__ volatile("" : : "r"(memory) : "memory");
#else
    volatile uint8_t *bytes = memory;
    for (size_t i = 0; i < length; i++) {
        bytes[i] = 0;
    }
#endif
}

CBM4_NOINLINE CLEARS_REGISTERS int wipe_stack(int status, size_t depth)
{
    uintptr_t below[WIPE_DEPTH(STACK_WORDS)];
    (void)depth;
    wipe(below, sizeof below);
    return status;
}
