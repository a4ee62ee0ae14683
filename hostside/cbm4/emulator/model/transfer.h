/* Where a Thumb-2 instruction reads or writes memory. Unicorn's memory hooks tell that too, but
 * make a run ten times as slow as working it out from the registers does. */
#ifndef CBM4_TRANSFER_H
#define CBM4_TRANSFER_H

#include <stdbool.h>
#include <stdint.h>

#define NO_REGISTER 15 /* pc is known when decoding, and is part of the offset */

/* The lowest address is base + (index << shift) + offset; any further ones follow from it. */
struct transfer {
    uint32_t offset;
    uint8_t base, index, shift;
    uint8_t size; /* of one element; 0 if the instruction does not touch memory */
    bool strict;  /* an unaligned address faults */
};

/* Of the instruction at `pc`. Reads code[1] only if it is wide. */
struct transfer transfer_decode(const uint16_t *code, uint32_t pc);

#endif
