/* Flash wait states behind the STM32F4's accelerator: two LRU caches, and prefetch. */
#ifndef CBM4_ACCELERATOR_H
#define CBM4_ACCELERATOR_H

#include "pipeline.h"

#define CODE_BYTES 0x100000U /* code lies in one aligned range of this size */
#define INSTRUCTION_LINES 64
#define DATA_LINES 8

/* Lines are numbered from 1, so that 0 is an empty slot. */
struct accelerator {
    unsigned wait_states;
    bool prefetch, instruction_cache, data_cache;

    uint32_t current_line, prefetched_line;
    uint64_t prefetch_ready;

    /* The instruction slots form a ring in order of use, in which `oldest` follows the newest. */
    struct {
        uint32_t line;
        uint8_t older, newer;
    } slots[INSTRUCTION_LINES];
    uint8_t oldest;
    uint8_t slot_of[CODE_BYTES / LINE_BYTES + 2]; /* a hint: valid if that slot holds the line */

    uint32_t data_lines[DATA_LINES]; /* newest first */
};

/* Each empties one cache. Both must be called before first use. */
void accelerator_reset_instructions(struct accelerator *art);
void accelerator_reset_data(struct accelerator *art);

/* The cycle at which `block` ends if it is begun at cycle `now`. */
uint64_t accelerator_run(struct accelerator *art, uint64_t now, const struct block *block,
                         uint32_t address);

/* The cycles for which a read of data waits. */
unsigned accelerator_read(struct accelerator *art, uint32_t address);

#endif
