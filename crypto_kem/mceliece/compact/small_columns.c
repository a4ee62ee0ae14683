/* Columns of the public key from a compact key, in almost no RAM: M^-1, read where it lies, times
 * one column of the parity-check matrix at a time. */
#include "bank.h"
#include "benes.h"
#include "bytes.h"
#include "compact.h"
#include "ct.h"
#include "env.h"
#include "key_rows.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

/* All of it is secret. */
typedef struct {
    goppa_code code;
    uint32_t points[MCE_M]; /* the numbers of the points of 32 columns, bitsliced */
    union {
        uint32_t plane[MCE_VECTORS];
        struct {
            gf parity_check[MCE_T];
            uint32_t key[MCE_BLOCKS + 1];
        } column;
    } as;
} small_state;

CBM4_STATIC_ASSERT(sizeof(small_state) <= MCE_SMALL_WORKSPACE_BYTES, the_small_workspace_fits);

/* The points of the code's positions 32 * word and up. Following one index through the network
 * would read the control bits at secret addresses, so it runs on all of them, a bit plane at a
 * time. */
static CBM4_NOINLINE void find_points(small_state *w, const uint8_t *control, size_t word)
{
    static const uint32_t lanes_with_bit[5] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00,
                                               0xFFFF0000};
    for (unsigned b = 0; b < MCE_M; b++) {
        for (uint32_t i = 0; i < MCE_VECTORS; i++) {
            w->as.plane[i] = b < 5 ? lanes_with_bit[b] : ct_mask_bit(i, b - 5);
        }
        benes_to_support(w->as.plane, control);
        w->points[b] = w->as.plane[word];
    }
}

static gf subspace_at(const small_state *w, unsigned k, unsigned lane)
{
    uint32_t value = 0;
    for (unsigned b = k; b < MCE_M; b++) {
        value ^= w->code.subspace[k][b] & ct_mask_bit(w->points[b], lane);
    }
    return (gf)value;
}

/* The column of parity_check.h for the point in one lane. */
static CBM4_NOINLINE void find_parity_check(small_state *w, unsigned lane)
{
    gf *column = w->as.column.parity_check;
    uint32_t point = 0;
    gf goppa = 1;
    for (unsigned b = 0; b < MCE_M; b++) {
        point = point << 1 | (w->points[b] >> lane & 1);
    }
    for (size_t i = MCE_T; i-- > 0;) {
        goppa = gf_mul(goppa, (gf)point) ^ w->code.goppa[i];
    }
    column[0] = gf_inverse(goppa);
    for (unsigned k = 0; k < MCE_LOG_COSET; k++) {
        const size_t done = (size_t)1 << k;
        const gf factor = subspace_at(w, k, lane);
        for (size_t i = 0; i < done && done + i < MCE_T; i++) {
            column[done + i] = gf_mul(column[i], factor);
        }
    }
}

static CBM4_NOINLINE uint32_t block_product(const uint8_t *block, const gf column[MCE_T])
{
    const uint8_t *word = block + 4 * (size_t)MCE_PADDING;
    uint32_t sum = 0;
    for (size_t i = 0; i < MCE_T; i++) {
        for (unsigned b = 0; b < MCE_M; b++, word += 4) {
            sum ^= load32(word) & ct_mask_bit(column[i], b);
        }
    }
    return sum;
}

static CBM4_NOINLINE int write_columns(const cbm4_sink *sink, const uint8_t *sk, size_t first,
                                       size_t count, small_state *w, const cbm4_env *env)
{
    CBM4_TRY(compact_check_range(sk, first, count, MCE_PK_COLUMNS));
    code_init(&w->code, sk);
    for (size_t done = 0; done < count; done++) {
        const size_t position = MCE_PK_ROWS + first + done;
        CBM4_TRY(env_progress(env));
        if (done == 0 || position % 32 == 0) {
            find_points(w, sk + MCE_SK_CONTROL, position / 32);
        }
        find_parity_check(w, position % 32);
        for (size_t block = 0; block < MCE_BLOCKS; block++) {
            w->as.column.key[block] = block_product(sk + KEM_SK_BYTES + block * INVERSE_BLOCK_BYTES,
                                                    w->as.column.parity_check);
        }
        CBM4_TRY(compact_write_column(sink, w->as.column.key));
    }
    return CBM4_OK;
}

int CBM4_NAME(compact_columns_small)(const cbm4_sink *columns, const uint8_t *compact, size_t first,
                                     size_t count, CBM4_NAME(small_workspace) * workspace,
                                     const cbm4_env *env)
{
    const uint8_t *sk = CBM4_NAME(compact_secret_key)(compact);
    int status =
        IN_BANK(workspace, write_columns(columns, sk, first, count, (void *)workspace, env));
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(MCE_SMALL_FRAME_BYTES));
}
