#include "word.h"

#include <stdlib.h>
#include <string.h>

/* The loader picks the clone, so a cached build also runs on a host without AVX2. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
#define INLINE static inline __attribute__((always_inline))

#define LANES 32
#define RUN_VECTORS (WORD_SPARE / LANES)
typedef uint8_t vector __attribute__((vector_size(LANES), aligned(1), may_alias));

bool word_open(word *w, const code *parameters)
{
    size_t bytes = 2 * (size_t)parameters->r + WORD_SPARE;
    *w = (word){
        .code = *parameters,
        .key = calloc(2 * (size_t)parameters->d, sizeof *w->key),
        .error = calloc(bytes, 1),
        .estimate = calloc(bytes, 1),
        .counters = calloc(bytes, 1),
        .syndrome = calloc(bytes, 1),
        .received = calloc(bytes, 1),
    };
    return w->key && w->error && w->estimate && w->counters && w->syndrome && w->received;
}

void word_close(word *w)
{
    free(w->key);
    free(w->error);
    free(w->estimate);
    free(w->counters);
    free(w->syndrome);
    free(w->received);
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* Toggles and returns a random one of `count` bits; one that was zero, unless `repeats`. */
static uint32_t toggle_random(uint8_t *bits, uint32_t count, bool repeats, uint64_t *state)
{
    uint32_t position;
    do {
        position = (uint32_t)((next_random(state) >> 24) * count >> 40);
    } while (bits[position] && !repeats);
    bits[position] ^= 1;
    return position;
}

static void add_column(word *w, uint32_t position)
{
    const uint32_t r = w->code.r;
    const uint32_t d = w->code.d;
    const uint32_t *key = position < r ? w->key : w->key + d;
    const uint32_t column = position < r ? position : position - r;
    uint8_t *syndrome = w->syndrome;
    uint32_t now_set = 0;
    for (uint32_t i = 0; i < d; i++) {
        uint32_t row = column + key[i];
        row -= row < r ? 0 : r;
        uint8_t bit = syndrome[row] ^ 1;
        syndrome[row] = bit;
        syndrome[row + r] = bit;
        now_set += bit;
    }
    w->weight += 2 * now_set - d;
}

void word_draw(word *w, uint64_t seed, uint64_t trial)
{
    const uint32_t r = w->code.r;
    uint64_t state = next_random(&seed) ^ w->code.t;
    state = next_random(&state) ^ trial;
    state = next_random(&state);

    /* The estimate, which word_restart() clears, marks the exponents that are taken. */
    memset(w->estimate, 0, 2 * r);
    for (uint32_t i = 0; i < 2 * w->code.d; i++) {
        w->key[i] = toggle_random(w->estimate + (i < w->code.d ? 0 : r), r, false, &state);
    }
    memset(w->error, 0, 2 * r);
    memset(w->syndrome, 0, 2 * r);
    w->weight = 0;
    for (uint32_t i = 0; i < w->code.t; i++) {
        add_column(w, toggle_random(w->error, 2 * r, w->code.repeats, &state));
    }
    memcpy(w->received, w->syndrome, 2 * r);
    w->received_weight = w->weight;
}

void word_restart(word *w)
{
    memset(w->estimate, 0, 2 * w->code.r);
    memcpy(w->syndrome, w->received, 2 * w->code.r);
    w->weight = w->received_weight;
}

void word_flip(word *w, uint32_t position)
{
    w->estimate[position] ^= 1;
    add_column(w, position);
}

/* The counters of WORD_SPARE columns; those from r on are meaningless. */
INLINE void count_run(uint8_t *counters, const word *w, uint32_t block, uint32_t column)
{
    const uint32_t *key = w->key + block * w->code.d;
    vector sums[RUN_VECTORS] = {{0}};
    for (uint32_t i = 0; i < w->code.d; i++) {
        const vector *rows = (const vector *)(w->syndrome + column + key[i]);
        for (int k = 0; k < RUN_VECTORS; k++) {
            sums[k] += rows[k];
        }
    }
    for (int k = 0; k < RUN_VECTORS; k++) {
        ((vector *)counters)[k] = sums[k];
    }
}

INLINE uint8_t largest(const uint8_t *counters, uint32_t count)
{
    uint8_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        most = counters[i] > most ? counters[i] : most;
    }
    return most;
}

/* The first of WORD_SPARE counters that reaches the threshold, or WORD_SPARE. */
INLINE uint32_t find_in_run(const uint8_t *counters, uint32_t threshold)
{
    if (largest(counters, WORD_SPARE) < threshold) {
        return WORD_SPARE;
    }
    uint32_t i = 0;
    while (counters[i] < threshold) {
        i++;
    }
    return i;
}

VECTORISED void word_count(word *w, uint32_t block)
{
    /* Block 0 runs over into the counters of block 1, so that one is always counted after it. */
    for (uint32_t column = 0; column < w->code.r; column += WORD_SPARE) {
        count_run(w->counters + block * w->code.r + column, w, block, column);
    }
}

VECTORISED uint32_t word_largest_counter(const word *w)
{
    return largest(w->counters, 2 * w->code.r);
}

VECTORISED uint32_t word_find_counted(const word *w, uint32_t from, uint32_t end,
                                      uint32_t threshold)
{
    for (; from < end; from += WORD_SPARE) {
        uint32_t offset = find_in_run(w->counters + from, threshold);
        if (offset < WORD_SPARE && from + offset < end) {
            return from + offset;
        }
    }
    return end;
}

VECTORISED uint32_t word_find_current(const word *w, uint32_t from, uint32_t threshold)
{
    const uint32_t r = w->code.r;
    uint8_t counters[WORD_SPARE];
    while (from < 2 * r) {
        uint32_t block = from >= r;
        uint32_t column = from - block * r;
        uint32_t valid = r - column < WORD_SPARE ? r - column : WORD_SPARE;
        count_run(counters, w, block, column);
        uint32_t offset = find_in_run(counters, threshold);
        if (offset < valid) {
            return from + offset;
        }
        from += valid;
    }
    return 2 * r;
}

bool word_is_decoded(const word *w)
{
    return memcmp(w->error, w->estimate, 2 * w->code.r) == 0;
}
