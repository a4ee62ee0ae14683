/* A word of a random QC-MDPC code while it is decoded. Each bit takes a byte, so that counters are
 * sums of byte vectors. For simulation only: nothing here takes constant time. */
#ifndef CBM4_STUDY_WORD_H
#define CBM4_STUDY_WORD_H

#include <stdbool.h>
#include <stdint.h>

/* Every array of bits or counters has this many spare bytes at its end. */
#define WORD_SPARE 128

typedef struct {
    uint32_t r, d, t;
    uint32_t repeats; /* 1: t independent flips, which may cancel. 0: weight exactly t */
} code;

/* Position b * r + j is bit j of block b. */
typedef struct {
    code code;
    uint32_t *key;     /* the d exponents of h_0, then of h_1 */
    uint8_t *error;    /* 2r bits */
    uint8_t *estimate; /* 2r bits */
    uint8_t *counters; /* 2r */
    uint8_t *syndrome; /* of error + estimate; r bits, twice over */
    uint8_t *received; /* the syndrome of the error alone, likewise */
    uint32_t weight;   /* of the syndrome */
    uint32_t received_weight;
} word;

/* False if memory is short. Either way, word_close() follows. */
bool word_open(word *w, const code *parameters);
void word_close(word *w);

/* Draws a key and an error that depend on the code, `seed` and `trial` alone. */
void word_draw(word *w, uint64_t seed, uint64_t trial);

/* Goes back to the received word. Due before each attempt, the first included. */
void word_restart(word *w);

/* Toggles a bit of the estimate, and updates the syndrome. */
void word_flip(word *w, uint32_t position);

/* Fills the counters of one block from the current syndrome. */
void word_count(word *w, uint32_t block);

uint32_t word_largest_counter(const word *w);

/* The first position from `from` on and below `end` whose stored counter is at least `threshold`,
 * or `end`. */
uint32_t word_find_counted(const word *w, uint32_t from, uint32_t end, uint32_t threshold);

/* The same up to 2r, with counters taken afresh from the current syndrome. */
uint32_t word_find_current(const word *w, uint32_t from, uint32_t threshold);

bool word_is_decoded(const word *w);

#endif
