/* How the host's program ends when something is wrong. */
#ifndef TLS_FAIL_H
#define TLS_FAIL_H

#include <stdio.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* Prints `what`, then `why` or, if that is null, OpenSSL's oldest error. */
__attribute__((noreturn)) void fail(int exit_status, const char *what, const char *why);

/* Prints bytes from outside, with "?" for each that could steer a terminal. */
void print_text(FILE *stream, const char *text, size_t length);

#endif
