/* The decoders, and the loop over trials. decoders.py chooses the constants, and simulation.py
 * mirrors the structures. Each decoder returns its iterations, where an attempt that ends with a
 * syndrome other than zero counts as one more than its limit. */
#include "word.h"

#include <stdlib.h>

#define MOST_ITERATIONS 10
#define MOST_DELTA 5
#define GRAY_MARGIN 3

enum { KIND_PAPER, KIND_FIXED, KIND_BIKE };

typedef struct {
    uint32_t kind;
    uint32_t iterations; /* per attempt */

    /* The paper's decoders. */
    uint32_t attempts;
    uint32_t from_largest;  /* thresholds follow the largest counter, not the table */
    uint32_t direct_update; /* counters see each flip at once */
    uint32_t early_stop;    /* the syndrome is tested after each flip */
    uint32_t table[MOST_ITERATIONS];

    /* The others: T = max((slope * weight + offset) >> 32, least). */
    uint32_t least;
    uint32_t bonus;
    uint64_t slope;
    uint64_t offset;
} decoder;

typedef struct {
    uint64_t iterations;
    uint64_t squares;
    uint64_t failures;
} tally;

static void count_both_blocks(word *w)
{
    word_count(w, 0);
    word_count(w, 1);
}

static void flip_counted(word *w, uint32_t from, uint32_t end, uint32_t threshold)
{
    while ((from = word_find_counted(w, from, end, threshold)) < end) {
        word_flip(w, from++);
    }
}

static void flip_current(word *w, uint32_t threshold, bool early_stop)
{
    uint32_t position = 0;
    while ((position = word_find_current(w, position, threshold)) < 2 * w->code.r) {
        word_flip(w, position++);
        if (early_stop && w->weight == 0) {
            return;
        }
    }
}

static uint32_t paper_attempt(word *w, const decoder *rule, uint32_t attempt)
{
    for (uint32_t i = 0; i < rule->iterations; i++) {
        uint32_t threshold = rule->table[i] + attempt;
        if (rule->from_largest || !rule->direct_update) {
            count_both_blocks(w);
        }
        if (rule->from_largest) {
            uint32_t most = word_largest_counter(w);
            uint32_t delta = MOST_DELTA - attempt;
            threshold = most > delta ? most - delta : 1;
        }
        if (rule->direct_update) {
            flip_current(w, threshold, rule->early_stop);
        } else {
            flip_counted(w, 0, 2 * w->code.r, threshold);
        }
        if (w->weight == 0) {
            return i + 1;
        }
    }
    return rule->iterations + 1;
}

static uint32_t decode_paper(word *w, const decoder *rule)
{
    uint32_t iterations = paper_attempt(w, rule, 0);
    for (uint32_t attempt = 1; attempt < rule->attempts && w->weight != 0; attempt++) {
        word_restart(w);
        iterations += paper_attempt(w, rule, attempt);
    }
    return iterations;
}

static uint32_t affine_threshold(const word *w, const decoder *rule)
{
    uint32_t threshold = (uint32_t)((rule->slope * w->weight + rule->offset) >> 32);
    return threshold > rule->least ? threshold : rule->least;
}

static void add_bonus(uint8_t *restrict counters, const uint8_t *restrict estimate, uint32_t count,
                      uint8_t bonus)
{
    for (uint32_t i = 0; i < count; i++) {
        counters[i] += (uint8_t)-estimate[i] & bonus;
    }
}

static uint32_t decode_fixed(word *w, const decoder *rule)
{
    const uint32_t r = w->code.r;
    for (uint32_t i = 0; i < rule->iterations; i++) {
        for (uint32_t block = 0; block < 2; block++) {
            word_count(w, block);
            add_bonus(w->counters + block * r, w->estimate + block * r, r, (uint8_t)rule->bonus);
            flip_counted(w, block * r, (block + 1) * r, affine_threshold(w, rule));
        }
        if (w->weight == 0) {
            return i + 1;
        }
    }
    return rule->iterations + 1;
}

/* The three steps of BIKE's first iteration. `marked` has room for 2r entries. */
static void black_gray_iteration(word *w, const decoder *rule, uint32_t *marked)
{
    const uint32_t n = 2 * w->code.r;
    const uint32_t threshold = affine_threshold(w, rule);
    const uint32_t gray_threshold = threshold > GRAY_MARGIN ? threshold - GRAY_MARGIN : 0;
    uint32_t count = 0;
    count_both_blocks(w);
    for (uint32_t p = 0; (p = word_find_counted(w, p, n, gray_threshold)) < n; p++) {
        marked[count++] = p << 1 | (w->counters[p] < threshold);
    }
    flip_counted(w, 0, n, threshold);
    for (uint32_t gray = 0; gray < 2; gray++) {
        count_both_blocks(w);
        for (uint32_t i = 0; i < count; i++) {
            if ((marked[i] & 1) == gray && w->counters[marked[i] >> 1] > rule->least) {
                word_flip(w, marked[i] >> 1);
            }
        }
    }
}

static uint32_t decode_bike(word *w, const decoder *rule, uint32_t *marked)
{
    black_gray_iteration(w, rule, marked);
    uint32_t done = 1;
    for (; done < rule->iterations && w->weight != 0; done++) {
        count_both_blocks(w);
        flip_counted(w, 0, 2 * w->code.r, affine_threshold(w, rule));
    }
    return done + (w->weight != 0);
}

static uint32_t decode(word *w, const decoder *rule, uint32_t *marked)
{
    word_restart(w);
    switch (rule->kind) {
    case KIND_FIXED:
        return decode_fixed(w, rule);
    case KIND_BIKE:
        return decode_bike(w, rule, marked);
    default:
        return decode_paper(w, rule);
    }
}

/* Adds the trials from `first` to before `end` to one tally per decoder; all decoders meet the same
 * words. False if memory is short. */
bool run_trials(tally *tallies, const decoder *rules, uint32_t count, const code *parameters,
                uint64_t seed, uint64_t first, uint64_t end)
{
    word w;
    uint32_t *marked = calloc(2 * (size_t)parameters->r, sizeof *marked);
    bool ready = word_open(&w, parameters) && marked;
    for (uint64_t trial = first; ready && trial < end; trial++) {
        word_draw(&w, seed, trial);
        for (uint32_t i = 0; i < count; i++) {
            uint64_t iterations = decode(&w, &rules[i], marked);
            tallies[i].iterations += iterations;
            tallies[i].squares += iterations * iterations;
            tallies[i].failures += !word_is_decoded(&w);
        }
    }
    word_close(&w);
    free(marked);
    return ready;
}
