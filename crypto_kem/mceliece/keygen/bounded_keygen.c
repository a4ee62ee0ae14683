/* KeyGen and SeededKeyGen in bounded RAM: the factors go to the caller's scratch storage, and the
 * public and compact keys to sinks. */
#include "bank.h"
#include "compact.h"
#include "compiler.h"
#include "keygen_state.h"
#include "ram_storage.h"
#include "wipe.h"
#include CBM4_PUBLIC_HEADER

CBM4_STATIC_ASSERT(sizeof(keygen_state) <= MCE_KEYGEN_WORKSPACE_BYTES, the_bounded_workspace_fits);
CBM4_STATIC_ASSERT(!MCE_RANK_TEST || offsetof(keygen_state, half) + sizeof(secret_key_trial) <=
                                         MCE_KEYGEN_WORKSPACE_BYTES,
                   the_rank_test_fits);

static int write_to_sinks(const cbm4_sink *pk, const cbm4_sink *compact, const uint8_t *sk,
                          const scratch_log *factors, keygen_state *w)
{
    if (compact) {
        CBM4_TRY(compact_begin(compact, sk));
    }
    return pk || compact ? public_key_write(pk, compact, sk, factors, &w->code, &w->half.pk)
                         : CBM4_OK;
}

static CBM4_NOINLINE int generate(const cbm4_sink *pk, const cbm4_sink *compact, uint8_t *sk,
                                  const uint8_t *seed, scratch_log *factors, keygen_state *w)
{
    CBM4_TRY(scratch_open(factors));
    secret_key_trial *trial = storage_is_ram(factors->storage) ? NULL : (void *)&w->half;
    CBM4_TRY(secret_key_generate(sk, seed, factors, &w->code, &w->half.sk, trial));
    return write_to_sinks(pk, compact, sk, factors, w);
}

static CBM4_NOINLINE int expand(const cbm4_sink *pk, const cbm4_sink *compact, const uint8_t *sk,
                                scratch_log *factors, keygen_state *w)
{
    CBM4_TRY(scratch_open(factors));
    CBM4_TRY(secret_key_factor(sk, factors, &w->code, &w->half.sk));
    return write_to_sinks(pk, compact, sk, factors, w);
}

/* A failure to erase outranks other errors: the caller must learn that secrets may remain. */
static int clean_up(int status, scratch_log *factors, CBM4_NAME(keygen_workspace) * workspace)
{
    wipe(workspace, sizeof *workspace);
    int cleared = scratch_clear(factors);
    return status == CBM4_OK || cleared == CBM4_ERROR_STORAGE ? cleared : status;
}

int CBM4_NAME(keypair_to_sink)(const cbm4_sink *pk, const cbm4_sink *compact, uint8_t *sk,
                               const uint8_t *seed, const cbm4_storage *scratch,
                               CBM4_NAME(keygen_workspace) * workspace, const cbm4_env *env)
{
    scratch_log factors = {scratch, env, 0};
    int status = IN_BANK(workspace, generate(pk, compact, sk, seed, &factors, (void *)workspace));
    status = clean_up(status, &factors, workspace);
    if (status != CBM4_OK) {
        wipe(sk, KEM_SK_BYTES);
    }
    return wipe_stack(status, WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}

int CBM4_NAME(expand_secret_key)(const cbm4_sink *pk, const cbm4_sink *compact, const uint8_t *sk,
                                 const cbm4_storage *scratch,
                                 CBM4_NAME(keygen_workspace) * workspace, const cbm4_env *env)
{
    scratch_log factors = {scratch, env, 0};
    int status = IN_BANK(workspace, expand(pk, compact, sk, &factors, (void *)workspace));
    return wipe_stack(clean_up(status, &factors, workspace), WIPE_DEPTH(KEM_KEYPAIR_FRAME_BYTES));
}
