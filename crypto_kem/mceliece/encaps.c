#include "encaps.h"

#include "bytes.h"
#include "ct.h"
#include "fixed_weight.h"
#include "hash.h"
#include "kem.h"
#include "row_product.h"

/* The bits between the first mt of the error and the word at which the others begin. */
#define GAP (32 * MCE_SYNDROME_WORDS - MCE_PK_ROWS)
#define LAST_SYNDROME_WORD (MCE_SYNDROME_WORDS - 1)

/* The bits of a string's last byte that lie beyond its length. */
#define PADDING_MASK(bits) ((0xFFU << (((bits) + 7) % 8 + 1)) & 0xFFU)

CBM4_STATIC_ASSERT(sizeof(encapsulation) <= MCE_STREAM_BYTES, the_state_fits_its_stated_size);

#if GAP != 0
static void open_gap(uint32_t *error)
{
    for (size_t i = MCE_SPLIT_ERROR_WORDS - 1; i > LAST_SYNDROME_WORD; i--) {
        uint32_t upper = i < FIXED_WEIGHT_ERROR_WORDS ? error[i] : 0;
        error[i] = upper << GAP | error[i - 1] >> (32 - GAP);
    }
    error[LAST_SYNDROME_WORD] &= 0xFFFFFFFFU >> GAP;
}

static void close_gap(uint32_t *error)
{
    for (size_t i = LAST_SYNDROME_WORD + 1; i < MCE_SPLIT_ERROR_WORDS; i++) {
        error[i - 1] |= error[i] << (32 - GAP);
        error[i] >>= GAP;
    }
}
#else
#define open_gap(error) (void)0
#define close_gap(error) (void)0
#endif

CBM4_INLINE const uint8_t *error_tail(const encapsulation *state)
{
    return (const uint8_t *)(state->error + MCE_SYNDROME_WORDS);
}

CBM4_INLINE void swap_error_tail(encapsulation *state)
{
    swap_little_endian(state->error + MCE_SYNDROME_WORDS,
                       MCE_SPLIT_ERROR_WORDS - MCE_SYNDROME_WORDS);
}

int encaps_begin(encapsulation *state, const cbm4_env *env)
{
    CBM4_TRY(fixed_weight(state->error, state->stage.draw, env));
    open_gap(state->error);
    swap_error_tail(state);
    /* The identity part of (I | T) e. */
    memcpy(state->stage.sums.syndrome, state->error, sizeof state->stage.sums.syndrome);
    state->line = 0;
    state->offset = 0;
    return CBM4_OK;
}

/* Adds 32 whole rows, and returns the OR of their last bytes. */
CBM4_INLINE uint32_t add_block(const uint8_t *rows, const uint8_t *error, uint32_t *syndrome)
{
    uint32_t last_bytes = 0;
    for (uint32_t first = 0; first < MCE_ROW_PERIOD; first++) {
        add_row_block(rows, error, syndrome, first);
    }
    for (size_t row = 1; PADDING_MASK(MCE_PK_COLUMNS) && row <= ROW_BLOCK_ROWS; row++) {
        last_bytes |= rows[row * MCE_PK_ROW_BYTES - 1];
    }
    return last_bytes;
}

int encaps_add_rows(encapsulation *state, const uint8_t *chunk, size_t length)
{
    const size_t block_bytes = (size_t)ROW_BLOCK_ROWS * MCE_PK_ROW_BYTES;
    uint32_t *syndrome = state->stage.sums.syndrome;
    uint32_t row = state->line;
    size_t offset = state->offset;
    uint32_t last_bytes = 0;
    if (length > (size_t)(MCE_PK_ROWS - row) * MCE_PK_ROW_BYTES - offset) {
        return CBM4_ERROR_LENGTH;
    }
    while (length >= MCE_PK_ROW_BYTES - offset) {
        size_t step = MCE_PK_ROW_BYTES - offset;
        if (length >= block_bytes && offset == 0 && row % ROW_BLOCK_ROWS == 0) {
            step = block_bytes;
            last_bytes |= add_block(chunk, error_tail(state), syndrome + row / 32);
            row += ROW_BLOCK_ROWS;
        } else {
            add_row_piece(chunk, error_tail(state) + offset, step, syndrome, row);
            last_bytes |= chunk[step - 1];
            row++;
        }
        chunk += step;
        length -= step;
        offset = 0;
    }
    if (length > 0) {
        add_row_piece(chunk, error_tail(state) + offset, length, syndrome, row);
    }
    state->line = row;
    state->offset = (uint32_t)(offset + length);
    return last_bytes & PADDING_MASK(MCE_PK_COLUMNS) ? CBM4_ERROR_PADDING : CBM4_OK;
}

/* Adds bytes `at` to `end` - 1 of a column, under a mask. */
CBM4_INLINE void add_column_piece(uint32_t *syndrome, size_t at, size_t end, const uint8_t *key,
                                  uint32_t mask)
{
    for (; at < end && at % 4 != 0; at++) {
        syndrome[at / 4] ^= (*key++ & mask) << 8 * (at % 4);
    }
    for (uint32_t *word = syndrome + at / 4; word < syndrome + end / 4; word++) {
        *word ^= load32(key) & mask;
        key += 4;
        at += 4;
    }
    for (; at < end; at++) {
        syndrome[at / 4] ^= (*key++ & mask) << 8 * (at % 4);
    }
}

int encaps_add_columns(encapsulation *state, const uint8_t *chunk, size_t length)
{
    if (length > (size_t)(MCE_PK_COLUMNS - state->line) * MCE_SYNDROME_BYTES - state->offset) {
        return CBM4_ERROR_LENGTH;
    }
    while (length > 0) {
        size_t at = state->offset;
        size_t step = CBM4_MIN(length, MCE_SYNDROME_BYTES - at);
        uint32_t mask = ct_mask_bit(error_tail(state)[state->line / 8], state->line % 8);
        add_column_piece(state->stage.sums.syndrome, at, at + step, chunk, mask);
        chunk += step;
        length -= step;
        state->offset = (uint32_t)(at + step);
        if (state->offset == MCE_SYNDROME_BYTES) {
            if (chunk[-1] & PADDING_MASK(MCE_PK_ROWS)) {
                return CBM4_ERROR_PADDING;
            }
            state->line++;
            state->offset = 0;
        }
    }
    return CBM4_OK;
}

void encaps_finish(encapsulation *state, uint8_t *ct, uint8_t *ss)
{
    const uint8_t *error = (const uint8_t *)state->error;
    sponge *hash = &state->stage.sums.hash;
    swap_error_tail(state);
    close_gap(state->error);
    swap_little_endian(state->error, FIXED_WEIGHT_ERROR_WORDS);
    swap_little_endian(state->stage.sums.syndrome, MCE_SYNDROME_WORDS);
    memcpy(ct, state->stage.sums.syndrome, MCE_SYNDROME_BYTES);
    if (MCE_CONFIRMATION) {
        hash_prefixed(ct + MCE_SYNDROME_BYTES, hash, 2, error, MCE_ERROR_BYTES, NULL, 0);
    }
    hash_prefixed(ss, hash, 1, error, MCE_ERROR_BYTES, ct, KEM_CT_BYTES);
}

int kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk, void *workspace, const cbm4_env *env)
{
    CBM4_TRY(encaps_begin(workspace, env));
    CBM4_TRY(encaps_add_rows(workspace, pk, KEM_PK_BYTES));
    encaps_finish(workspace, ct, ss);
    return CBM4_OK;
}
