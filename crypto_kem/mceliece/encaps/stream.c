/* The public streaming calls: the parts of encaps.h, kept in order and cleaned up after. */
#include "bank.h"
#include "encaps.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

typedef CBM4_NAME(crypto_kem_enc_stream) enc_stream;

/* Any other value, zero above all, means that the stream is not open. */
enum { PHASE_ROWS = 0x524F5753, PHASE_COLUMNS = 0x434F4C53, PHASE_FAILED = 0x4641494C };

CBM4_INLINE encapsulation *state_of(enc_stream *stream)
{
    return (encapsulation *)(void *)stream;
}

/* The error of a stream that is not open. */
CBM4_INLINE int closed_status(const encapsulation *state)
{
    return state->phase == PHASE_FAILED ? state->failure : CBM4_ERROR_STATE;
}

/* Wipes the stream, leaving only the error. */
static void fail(enc_stream *stream, int status)
{
    wipe(stream, sizeof *stream);
    state_of(stream)->phase = PHASE_FAILED;
    state_of(stream)->failure = status;
}

int CBM4_NAME(enc_init)(enc_stream *stream, int order, const cbm4_env *env)
{
    int status = CBM4_ERROR_STATE;
    if (order == MCE_ORDER_ROWS || order == MCE_ORDER_COLUMNS) {
        state_of(stream)->phase = order == MCE_ORDER_ROWS ? PHASE_ROWS : PHASE_COLUMNS;
        status = IN_BANK(stream, encaps_begin(state_of(stream), env));
    }
    if (status != CBM4_OK) {
        fail(stream, status);
    }
    return wipe_stack(status, WIPE_DEPTH(KEM_ENC_FRAME_BYTES));
}

/* Inline, since a frame of its own would lie above the stack that it wipes. */
CBM4_INLINE int end_update(enc_stream *stream, int status)
{
    if (status != CBM4_OK) {
        fail(stream, status);
    }
    return wipe_stack(status, WIPE_DEPTH(MCE_FEED_FRAME_BYTES));
}

int CBM4_NAME(enc_update)(enc_stream *stream, const uint8_t *chunk, size_t length)
{
    encapsulation *state = state_of(stream);
    /* Short chunks come by the thousand, and leave nothing to wipe. */
    if (CBM4_LIKELY(!ROW_PRODUCT_LEAVES_SECRETS && state->phase == PHASE_ROWS &&
                    length < ENCAPS_LONG_CHUNK_BYTES)) {
        const int status = CBM4_LIKELY(length < 4 * (size_t)MCE_PK_ROW_BYTES)
                               ? encaps_add_few_rows(state, chunk, length)
                               : encaps_add_rows(state, chunk, length);
        return CBM4_LIKELY(status == CBM4_OK) ? CBM4_OK : end_update(stream, status);
    }
    if (state->phase == PHASE_ROWS) {
        return end_update(stream, encaps_add_rows(state, chunk, length));
    }
    if (state->phase == PHASE_COLUMNS) {
        return end_update(stream, encaps_add_columns(state, chunk, length));
    }
    return closed_status(state);
}

int CBM4_NAME(enc_final)(enc_stream *stream, uint8_t *ct, uint8_t *ss)
{
    encapsulation *state = state_of(stream);
    int status = closed_status(state);
    if (state->phase == PHASE_ROWS || state->phase == PHASE_COLUMNS) {
        uint32_t lines = state->phase == PHASE_ROWS ? MCE_PK_ROWS : MCE_PK_COLUMNS;
        status = state->line == lines ? CBM4_OK : CBM4_ERROR_LENGTH;
    }
    if (status == CBM4_OK) {
        encaps_finish(state, ct, ss);
    } else {
        wipe(ct, KEM_CT_BYTES);
        wipe(ss, KEM_SS_BYTES);
    }
    wipe(stream, sizeof *stream);
    return wipe_stack(status, WIPE_DEPTH(KEM_ENC_FRAME_BYTES));
}

void CBM4_NAME(enc_abort)(enc_stream *stream)
{
    wipe(stream, sizeof *stream);
}
