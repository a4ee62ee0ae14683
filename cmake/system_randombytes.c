/* The random source of the host library. A program that defines its own randombytes() replaces it,
 * since this one is then not taken from the archive. */
#include "randombytes.h"

/* In glibc 2.25, musl 1.1.20, macOS 10.12 and the BSDs, each of which declares it elsewhere. */
int getentropy(void *buffer, size_t length);

#define MOST_PER_CALL 256

int randombytes(uint8_t *out, size_t length)
{
    while (length > 0) {
        size_t piece = length < MOST_PER_CALL ? length : MOST_PER_CALL;
        if (getentropy(out, piece) != 0) {
            return -1;
        }
        out += piece;
        length -= piece;
    }
    return 0;
}
