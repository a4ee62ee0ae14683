/* The prefixed calls: a family's work, then the cleaning up that every family needs. */
#define CBM4_CHECK_SUMS_OF_SIZES /* for cbm4_size_checks.h */
#include "kem.h"

#include "bank.h"
#include "reserved_registers.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

#if defined(CBM4_BANK_START) != defined(CBM4_BANK_END)
#error "cbm4: a bank needs both bounds: define CBM4_BANK_START and CBM4_BANK_END, or neither"
#endif

CBM4_STATIC_ASSERT(KEM_WIPED_BYTES(KEM_KEYPAIR_FRAME_BYTES) >= KEM_KEYPAIR_FRAME_BYTES &&
                       KEM_WIPED_BYTES(KEM_ENC_FRAME_BYTES) >= KEM_ENC_FRAME_BYTES &&
                       KEM_WIPED_BYTES(KEM_DEC_FRAME_BYTES) >= KEM_DEC_FRAME_BYTES,
                   the_wipe_reaches_every_frame);

int CBM4_NAME(keypair)(uint8_t *pk, uint8_t *sk, CBM4_NAME(keypair_workspace) * workspace,
                       const cbm4_env *env)
{
    int status = IN_BANK(workspace, kem_keypair(pk, sk, workspace, env));
    if (status != CBM4_OK) {
        wipe(pk, KEM_PK_BYTES);
        wipe(sk, KEM_SK_BYTES);
    }
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}

int CBM4_NAME(pk_from_sk)(uint8_t *pk, const uint8_t *sk, CBM4_NAME(keypair_workspace) * workspace,
                          const cbm4_env *env)
{
    int status = IN_BANK(workspace, kem_pk_from_sk(pk, sk, workspace, env));
    if (status != CBM4_OK) {
        wipe(pk, KEM_PK_BYTES);
    }
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}

int CBM4_NAME(enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                   CBM4_NAME(enc_workspace) * workspace, const cbm4_env *env)
{
    int status = IN_BANK(workspace, kem_enc(ct, ss, pk, workspace, env));
    if (status != CBM4_OK) {
        wipe(ct, KEM_CT_BYTES);
        wipe(ss, KEM_SS_BYTES);
    }
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_ENC_FRAME_BYTES));
}

int CBM4_NAME(dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                   CBM4_NAME(dec_workspace) * workspace, const cbm4_env *env)
{
    int status = IN_BANK(workspace, kem_dec(ss, ct, sk, workspace, env));
    if (status != CBM4_OK && status != CBM4_ERROR_PADDING) {
        wipe(ss, KEM_SS_BYTES);
    }
    wipe(workspace, sizeof *workspace);
    return wipe_stack(status, WIPE_DEPTH(KEM_DEC_FRAME_BYTES));
}
