#include "key_rows.h"

#include "bytes.h"
#include "control_bits.h"
#include "ct.h"
#include "env.h"
#include "transpose.h"

#define COSET ((size_t)1 << MCE_LOG_COSET)
#define ROW_WORDS ((MCE_PK_COLUMNS + 31) / 32)

CBM4_STATIC_ASSERT(MCE_PK_ROWS + 32 * ROW_WORDS <= MCE_Q, whole_blocks_of_columns_fit);

/* Evaluates the polynomials at the points `start` to `start` + COSET - 1. */
static void evaluate_coset(dual32 *values, const uint8_t *inverse, const goppa_code *code,
                           uint32_t start)
{
    const size_t half = COSET / 2;
    memcpy(values, inverse + 4 * (size_t)MCE_PADDING, MCE_T * sizeof *values);
    swap_little_endian(values->plane, MCE_PK_ROWS);
    /* Where the coefficient is zero, the first butterfly only copies. */
    memcpy(values + MCE_T, values + MCE_T - half, (COSET - MCE_T) * sizeof *values);
    dual_butterflies(values, values + half, MCE_T - half,
                     code_subspace(code, MCE_LOG_COSET - 1, start));

    for (unsigned k = MCE_LOG_COSET - 1; k-- > 0;) {
        const uint32_t count = 1U << k;
        uint32_t twiddle = code_subspace(code, k, start);
        /* In Gray-code order, one bit of the point changes at a time. */
        for (uint32_t i = 1, offset = 0;; i++) {
            unsigned bit = k + 1;
            dual_butterflies(values + offset, values + offset + count, count, twiddle);
            if (i == half >> k) {
                break;
            }
            for (uint32_t rest = i; rest % 2 == 0; rest /= 2) {
                bit++;
            }
            offset ^= 1U << bit;
            twiddle ^= code->subspace[k][bit];
        }
    }
}

int key_rows(const cbm4_sink *sink, const uint8_t *inverse, size_t block, size_t first, size_t end,
             const uint8_t *sk, const goppa_code *code, key_rows_state *state, const cbm4_env *env)
{
    uint32_t *columns = state->words + MCE_PK_ROWS;
    for (uint32_t start = 0; start < MCE_Q; start += COSET) {
        CBM4_TRY(env_progress(env));
        evaluate_coset(state->as.coset, inverse, code, start);
        dual_traces(state->words + start, state->as.coset, state->weights + start, COSET);
    }
    permute_words(state->words, sk + MCE_SK_CONTROL);
    memset(columns + MCE_PK_COLUMNS, 0, (32 * ROW_WORDS - MCE_PK_COLUMNS) * sizeof *columns);
    for (size_t i = 0; i < ROW_WORDS; i++) {
        transpose32(columns + 32 * i, columns + 32 * i);
    }

    for (size_t lane = 0; lane < 32; lane++) {
        const size_t row = 32 * block + lane - MCE_PADDING; /* wraps round in the padding */
        if (row < first || row >= end) {
            continue;
        }
        for (size_t i = 0; i < ROW_WORDS; i++) {
            /* Public: this is the public key. */
            store32(state->as.row + 4 * i, ct_declassify(columns[32 * i + lane]));
        }
        CBM4_TRY(env_progress(env));
        CBM4_TRY(sink_write(sink, state->as.row, MCE_PK_ROW_BYTES));
    }
    return CBM4_OK;
}

int key_rows_from_inverse(const cbm4_sink *sink, const uint8_t *inverse, size_t first, size_t end,
                          const uint8_t *sk, goppa_code *code, key_rows_state *state,
                          const cbm4_env *env)
{
    CBM4_TRY(code_weights(state->weights, code, env));
    for (size_t block = (first + MCE_PADDING) / 32; 32 * block < end + MCE_PADDING; block++) {
        CBM4_TRY(key_rows(sink, inverse + block * INVERSE_BLOCK_BYTES, block, first, end, sk, code,
                          state, env));
    }
    return CBM4_OK;
}
