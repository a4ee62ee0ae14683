/* The runtime of a hosted program. Its arguments are the numbers of keys and of cases per key.
 * Every buffer ends where its allocation does, for the sanitizers. */
#include "exercise.h"
#include <stdio.h>
#include <stdlib.h>

#ifdef CBM4_VALGRIND
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(memory, size) ((void)(memory), (size))
#define VALGRIND_MAKE_MEM_DEFINED(memory, size) ((void)(memory), (size))
#define VALGRIND_GET_VBITS(memory, bits, size) ((void)(memory), 0)
#endif

routine runtime_guard(routine function)
{
    return function;
}

void *runtime_take(size_t size, unsigned offset)
{
    uint8_t *memory = malloc(offset + size);
    if (!memory) {
        runtime_fail("out of memory");
    }
    memset(memory, 0x5A, offset + size);
    runtime_secret(memory, offset + size);
    return memory + offset;
}

void runtime_release(void *memory, size_t size)
{
    (void)size;
    free((uint8_t *)memory - (uintptr_t)memory % 8);
}

/* To Memcheck, a secret is uninitialised memory. */
void runtime_secret(const void *memory, size_t size)
{
    (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, size);
}

void runtime_public(const void *memory, size_t size)
{
    (void)VALGRIND_MAKE_MEM_DEFINED(memory, size);
}

bool runtime_may_be_secret(const void *memory, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t undefined = 0;
        if (!VALGRIND_GET_VBITS((const uint8_t *)memory + i, &undefined, 1) || undefined) {
            return true;
        }
    }
    return false;
}

void runtime_interrupt_with(routine operation)
{
    (void)operation;
}

void runtime_print(const char *text)
{
    fputs(text, stdout);
}

void runtime_fail(const char *complaint)
{
    printf("\nERROR %s\n", complaint);
    exit(1);
}

int main(int count, char **arguments)
{
    require(count == 3, "usage: KEYS CASES_PER_KEY");
    exercise(strtoul(arguments[1], NULL, 10), strtoul(arguments[2], NULL, 10));
    return 0;
}
