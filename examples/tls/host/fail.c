#include "fail.h"

#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

void print_text(FILE *stream, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        fputc(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?', stream);
    }
}

void fail(int exit_status, const char *what, const char *why)
{
    if (!why) {
        why = ERR_reason_error_string(ERR_get_error());
    }
    print_text(stderr, what, strlen(what));
    if (why) {
        fprintf(stderr, ": %s", why);
    }
    fputc('\n', stderr);
    exit(exit_status);
}
