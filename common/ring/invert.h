/* Inversion of palindromes in constant time. */
#ifndef CBM4_INVERT_H
#define CBM4_INVERT_H

#include "cbm4.h"
#include "cbm4_config.h"
#include <stdint.h>

/* a = 1 / a; unspecified if there is no inverse.
 *   a        a palindrome (palindrome.h); secret
 *   scratch  INVERT_SCRATCH_WORDS, not overlapping it; left holding secrets
 * Time and addresses depend on the pointers only. Reports progress before and after every product.
 * Returns CBM4_OK or CBM4_ERROR_CANCELLED. */
#define palindrome_invert CBM4_NAME(palindrome_invert)
int palindrome_invert(uint32_t *a, uint32_t *scratch, const cbm4_env *env);

#endif
