#include "accelerator.h"
#include <string.h>

#define FETCH_SLACK 2 /* cycles by which the core's fetch queue runs ahead of execution */

void accelerator_reset_instructions(struct accelerator *art)
{
    for (unsigned slot = 0; slot < INSTRUCTION_LINES; slot++) {
        art->slots[slot].line = 0;
        art->slots[slot].older = (slot + INSTRUCTION_LINES - 1) % INSTRUCTION_LINES;
        art->slots[slot].newer = (slot + 1) % INSTRUCTION_LINES;
    }
    art->oldest = 0;
    art->current_line = 0;
    art->prefetched_line = 0;
}

void accelerator_reset_data(struct accelerator *art)
{
    memset(art->data_lines, 0, sizeof art->data_lines);
}

static void make_newest(struct accelerator *art, uint8_t slot)
{
    if (slot == art->oldest) {
        art->oldest = art->slots[slot].newer;
        return;
    }
    art->slots[art->slots[slot].older].newer = art->slots[slot].newer;
    art->slots[art->slots[slot].newer].older = art->slots[slot].older;
    uint8_t newest = art->slots[art->oldest].older;
    art->slots[slot].older = newest;
    art->slots[slot].newer = art->oldest;
    art->slots[newest].newer = slot;
    art->slots[art->oldest].older = slot;
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The cycle from which `line` can be executed. */
static uint64_t fetch(struct accelerator *art, uint64_t now, uint32_t line)
{
    uint8_t *slot = &art->slot_of[line];
    if (!art->instruction_cache || art->slots[*slot].line != line) {
        bool prefetched = art->prefetch && line == art->prefetched_line;
        uint64_t ready = prefetched ? art->prefetch_ready : now + art->wait_states;
        art->prefetch_ready = later(ready, now - FETCH_SLACK) + art->wait_states + 1;
        art->prefetched_line = line + 1;
        now = later(now, ready);
        *slot = art->oldest;
        art->slots[*slot].line = line;
    }
    make_newest(art, *slot);
    return now;
}

uint64_t accelerator_run(struct accelerator *art, uint64_t now, const struct block *block,
                         uint32_t address)
{
    uint32_t first = address % CODE_BYTES / LINE_BYTES + 1;
    uint32_t last = (address % CODE_BYTES + block->size - 1) / LINE_BYTES + 1;
    for (uint32_t line = first; line <= last; line++) {
        if (line != art->current_line) {
            art->current_line = line;
            now = fetch(art, now, line);
        }
        now += block->line_cycles[line - first];
    }
    return now;
}

unsigned accelerator_read(struct accelerator *art, uint32_t address)
{
    uint32_t line = address / LINE_BYTES + 1;
    uint32_t displaced = line;
    for (unsigned slot = 0; art->data_cache && slot < DATA_LINES; slot++) {
        uint32_t held = art->data_lines[slot];
        art->data_lines[slot] = displaced;
        if (held == line) {
            return 0;
        }
        displaced = held;
    }
    return art->wait_states;
}
