/* Rows and columns of the public key from a compact key, in the workspace of key generation. */
#include "bank.h"
#include "bytes.h"
#include "compact.h"
#include "control_bits.h"
#include "env.h"
#include "key_rows.h"
#include "lup_step.h"
#include "transpose.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

typedef struct {
    goppa_code code;
    key_rows_state rows;
} rows_workspace;

typedef struct {
    goppa_code code;
    uint16_t order[MCE_Q];
    lup_scratch scratch;
    panel_row sum[32];
    uint32_t strip[MCE_ORDER];
    union {
        uint32_t words[MCE_Q];
        struct {
            panel_row panel[MCE_ORDER];
            uint32_t columns[32 * PANEL_STRIPS][MCE_BLOCKS + 1];
        } product;
    } as;
} columns_workspace;

CBM4_STATIC_ASSERT(sizeof(rows_workspace) <= KEM_KEYPAIR_WORKSPACE_BYTES, rows_workspace_fits);
CBM4_STATIC_ASSERT(sizeof(columns_workspace) <= KEM_KEYPAIR_WORKSPACE_BYTES,
                   columns_workspace_fits);

static CBM4_NOINLINE int write_rows(const cbm4_sink *sink, const uint8_t *sk, size_t first,
                                    size_t count, rows_workspace *w, const cbm4_env *env)
{
    CBM4_TRY(compact_check_range(sk, first, count, MCE_PK_ROWS));
    code_init(&w->code, sk);
    return key_rows_from_inverse(sink, sk + KEM_SK_BYTES, first, first + count, sk, &w->code,
                                 &w->rows, env);
}

/* Fills `columns` with the 128 columns of the padded key from `first` on. */
static int multiply_columns(columns_workspace *w, const uint8_t *inverse, size_t first,
                            const cbm4_env *env)
{
    panel_row *panel = w->as.product.panel;
    for (size_t k = 0; k < PANEL_STRIPS; k++) {
        code_strip((uint32_t *)panel + k, PANEL_STRIPS, &w->code, w->order,
                   MCE_ORDER + first + 32 * k);
    }
    for (size_t block = 0; block < MCE_BLOCKS; block++) {
        CBM4_TRY(env_progress(env));
        memcpy(w->strip, inverse + block * INVERSE_BLOCK_BYTES, INVERSE_BLOCK_BYTES);
        swap_little_endian(w->strip, MCE_ORDER);
        memset(w->sum, 0, sizeof w->sum);
        add_transposed_product(w->sum, w->strip, panel, MCE_BLOCKS, &w->scratch);
        for (size_t k = 0; k < PANEL_STRIPS; k++) {
            for (size_t row = 0; row < 32; row++) {
                w->strip[row] = w->sum[row].strip[k];
            }
            transpose32(w->strip, w->strip);
            for (size_t j = 0; j < 32; j++) {
                w->as.product.columns[32 * k + j][block] = w->strip[j];
            }
        }
    }
    return CBM4_OK;
}

static CBM4_NOINLINE int write_columns(const cbm4_sink *sink, const uint8_t *sk, size_t first,
                                       size_t count, columns_workspace *w, const cbm4_env *env)
{
    CBM4_TRY(compact_check_range(sk, first, count, MCE_PK_COLUMNS));
    code_init(&w->code, sk);
    order_from_control(w->order, w->as.words, sk + MCE_SK_CONTROL);
    for (size_t done = 0; done < count; done++) {
        const size_t j = done % (32 * (size_t)PANEL_STRIPS);
        uint32_t *column = w->as.product.columns[j];
        if (j == 0) {
            CBM4_TRY(multiply_columns(w, sk + KEM_SK_BYTES, first + done, env));
        }
        CBM4_TRY(compact_write_column(sink, column));
    }
    return CBM4_OK;
}

int CBM4_NAME(compact_rows)(const cbm4_sink *rows, const uint8_t *compact, size_t first,
                            size_t count, CBM4_NAME(keypair_workspace) * workspace,
                            const cbm4_env *env)
{
    const uint8_t *sk = CBM4_NAME(compact_secret_key)(compact);
    int status = IN_BANK(workspace, write_rows(rows, sk, first, count, (void *)workspace, env));
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}

int CBM4_NAME(compact_columns)(const cbm4_sink *columns, const uint8_t *compact, size_t first,
                               size_t count, CBM4_NAME(keypair_workspace) * workspace,
                               const cbm4_env *env)
{
    const uint8_t *sk = CBM4_NAME(compact_secret_key)(compact);
    int status =
        IN_BANK(workspace, write_columns(columns, sk, first, count, (void *)workspace, env));
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}
