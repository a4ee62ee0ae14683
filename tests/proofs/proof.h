/* What the proofs ask of CBMC. A function without a body returns any value. */
#ifndef PROOF_H
#define PROOF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef __CPROVER__
void __CPROVER_assume(bool condition);
void __CPROVER_assert(bool condition, const char *text);
void __CPROVER_havoc_object(void *object);
#endif

#define GIVEN(condition) __CPROVER_assume(condition)
#define CLAIM(condition) __CPROVER_assert(condition, #condition)
#define ANY_CONTENT(object) __CPROVER_havoc_object(&(object))
#define MASK_OF(condition) ((condition) ? 0xFFFFFFFFU : 0U)

uint32_t nondet_word(void);

#endif
