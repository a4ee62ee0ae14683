/* KeyGen and SeededKeyGen with no scratch storage. M^-1 is never whole: each pass eliminates M
 * anew, with its columns rotated so that the next rows of M^-1 come last (elimination.h). */
#include "bank.h"
#include "bytes.h"
#include "compact.h"
#include "elimination.h"
#include "env.h"
#include "key_rows.h"
#include "ordering.h"
#include "secret_key.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

/* The rows of the store that the caller's matrix has no room for. An array may not be empty. */
#define SPILL(blocks) CBM4_MAX(32 * ((blocks)-MCE_MATRIX_BLOCKS), 1)

/* All of it is secret. */
typedef struct {
    goppa_code code;
    uint16_t support[MCE_PK_ROWS]; /* the points of the columns of M */
    union {
        secret_key_state sk;
        struct {
            uint8_t sk_so_far[offsetof(secret_key_state, phase)];
            elimination_state elimination;
            panel_row spill[SPILL(MCE_RANK_TEST_BLOCKS)];
        } test;
        struct {
            panel_row spill[SPILL(MCE_PASS_PEAK_BLOCKS)];
            elimination_state elimination;
            uint16_t rotated[MCE_PK_ROWS];
        } pass;
        struct {
            panel_row spill[SPILL(MCE_KEPT_BLOCKS)]; /* as the pass has left it */
            key_rows_state rows;
        } output;
    } phase;
} no_scratch_state;

CBM4_STATIC_ASSERT(sizeof(no_scratch_state) <= MCE_NO_SCRATCH_WORKSPACE_BYTES, the_phases_fit);
CBM4_STATIC_ASSERT(sizeof(panel_row[32 * MCE_MATRIX_BLOCKS]) == MCE_NO_SCRATCH_MATRIX_BYTES,
                   the_matrix_is_its_blocks);

typedef struct {
    const cbm4_sink *pk, *compact;
    no_scratch_state *w;
    panel_row *matrix;
    const cbm4_env *env;
} job;

static int test_matrix(void *context, uint16_t *order, uint8_t *pivot_word)
{
    const job *j = context;
    const block_store store = {j->matrix, MCE_MATRIX_BLOCKS, j->w->phase.test.spill};
    return rank_test(&store, order, pivot_word, &j->w->code, &j->w->phase.test.elimination, j->env);
}

/* Leaves blocks `first` to `end` - 1 of M^-1 as the last ones of the store. The padding stays in
 * front, so in place of its rows block 0 gets some that are not wanted. */
static int run_pass(const job *j, const block_store *store, size_t first, size_t end)
{
    no_scratch_state *w = j->w;
    uint16_t *rotated = w->phase.pass.rotated;
    const size_t moved = 32 * end - MCE_PADDING;
    memcpy(rotated, w->support + moved, (MCE_PK_ROWS - moved) * sizeof *rotated);
    memcpy(rotated + MCE_PK_ROWS - moved, w->support, moved * sizeof *rotated);
    const int status = invert_last_blocks(store, rotated, end - first, &w->code,
                                          &w->phase.pass.elimination, j->env);
    return status == ATTEMPT_FAILED ? CBM4_ERROR_KEY : status;
}

static void restore_padding(uint32_t *columns)
{
    const uint32_t padding_rows = (1U << MCE_PADDING) - 1;
    for (size_t c = 0; c < MCE_ORDER; c++) {
        columns[c] &= ~padding_rows;
    }
    for (unsigned c = 0; c != MCE_PADDING; c++) {
        columns[c] |= 1U << c;
    }
}

static CBM4_NOINLINE int write_pass(const job *j, const uint8_t *sk, const block_store *store,
                                    size_t first, size_t end)
{
    key_rows_state *rows = &j->w->phase.output.rows;
    uint32_t *columns = rows->all.words;
    if (j->pk) {
        key_rows_init(rows, &j->w->code);
    }
    for (size_t block = first; block < end; block++) {
        CBM4_TRY(env_progress(j->env));
        inverse_block(columns, store, MCE_BLOCKS - end + block);
        if (block == 0) {
            restore_padding(columns);
        }
        swap_little_endian(columns, MCE_ORDER);
        if (j->compact) {
            CBM4_TRY(sink_write(j->compact, (const uint8_t *)columns, INVERSE_BLOCK_BYTES));
        }
        if (j->pk) {
            CBM4_TRY(key_rows(j->pk, (const uint8_t *)columns, block, 0, MCE_PK_ROWS, sk,
                              &j->w->code, rows, j->env));
        }
    }
    return CBM4_OK;
}

/* The first pass shows whether M is invertible, and comes before any output. */
static CBM4_NOINLINE int expand(const job *j, const uint8_t *sk)
{
    no_scratch_state *w = j->w;
    const block_store store = {j->matrix, MCE_MATRIX_BLOCKS, w->phase.pass.spill};
    code_init(&w->code, sk);
    order_from_control(w->phase.sk.order, w->phase.sk.phase.control.as.words, sk + MCE_SK_CONTROL);
    memcpy(w->support, w->phase.sk.order, sizeof w->support);
    for (size_t first = 0; first < MCE_BLOCKS; first += MCE_PASS_BLOCKS) {
        const size_t end = CBM4_MIN(first + MCE_PASS_BLOCKS, MCE_BLOCKS);
        CBM4_TRY(run_pass(j, &store, first, end));
        if (!j->pk && !j->compact) {
            break;
        }
        if (first == 0 && j->compact) {
            CBM4_TRY(compact_begin(j->compact, sk));
        }
        CBM4_TRY(write_pass(j, sk, &store, first, end));
    }
    return CBM4_OK;
}

static CBM4_NOINLINE int generate(job *j, uint8_t *sk, const uint8_t *seed)
{
    const matrix_test test = {test_matrix, j};
    CBM4_TRY(secret_key_search(sk, seed, &test, &j->w->code, &j->w->phase.sk, j->env));
    return j->pk || j->compact ? expand(j, sk) : CBM4_OK;
}

int CBM4_NAME(keypair_no_scratch)(const cbm4_sink *pk, const cbm4_sink *compact, uint8_t *sk,
                                  const uint8_t *seed, CBM4_NAME(no_scratch_matrix) * matrix,
                                  CBM4_NAME(no_scratch_workspace) * workspace, const cbm4_env *env)
{
    job j = {pk, compact, (void *)workspace, (void *)matrix, env};
    int status = IN_BANK(workspace, generate(&j, sk, seed));
    wipe(matrix, sizeof *matrix);
    wipe(workspace, sizeof *workspace);
    if (status != CBM4_OK) {
        wipe(sk, KEM_SK_BYTES);
    }
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}

int CBM4_NAME(expand_no_scratch)(const cbm4_sink *pk, const cbm4_sink *compact, const uint8_t *sk,
                                 CBM4_NAME(no_scratch_matrix) * matrix,
                                 CBM4_NAME(no_scratch_workspace) * workspace, const cbm4_env *env)
{
    const job j = {pk, compact, (void *)workspace, (void *)matrix, env};
    int status = IN_BANK(workspace, expand(&j, sk));
    wipe(matrix, sizeof *matrix);
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}
