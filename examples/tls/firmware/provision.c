/* The image that a static server runs once. Unless the key store has a key of this set, it
 * generates one there. It prints the hash to pin as "pin <hexadecimal>"; no secret leaves the
 * board. */
#include "board.h"
#include "cbm4_compiler.h"
#include "cbm4_config.h"
#include "cbm4_wipe.h"
#include "console.h"
#include "keystore.h"
#include "stored_key.h"

static const cbm4_env env = {board_random, NULL, NULL};
static HAL_SRAM uint8_t sk[KEM_SK_BYTES];

#ifdef CBM4_HAS_COMPACT
static const size_t lengths[CBM4_KEY_PARTS] = {[CBM4_KEY_COMPACT] = MCE_COMPACT_KEY_BYTES};
static HAL_SRAM union {
    CBM4_NAME(keygen_workspace) keygen;
    exchange_compact_workspace hash;
} workspace;

static int write_new_key(cbm4_keystore *store, cbm4_keystore_writer *writer)
{
    const cbm4_sink compact = cbm4_keystore_sink(writer);
    cbm4_keystore_scratch scratch;
    CBM4_TRY(cbm4_keystore_reserve(store, &scratch, MCE_SCRATCH_BYTES));
    int status = CBM4_NAME(keypair_to_sink)(NULL, &compact, sk, NULL, &scratch.storage,
                                            &workspace.keygen, &env);
    int released = cbm4_keystore_release(&scratch);
    if (status == CBM4_ERROR_SINK) {
        return CBM4_ERROR_STORAGE; /* the sink is the key store */
    }
    return status != CBM4_OK ? status : released;
}
#else
static const size_t lengths[CBM4_KEY_PARTS] = {KEM_SK_BYTES, KEM_PK_BYTES};
static HAL_SRAM uint8_t pk[KEM_PK_BYTES];
static HAL_SRAM CBM4_NAME(keypair_workspace) workspace;

static int write_new_key(cbm4_keystore *store, cbm4_keystore_writer *writer)
{
    (void)store;
    CBM4_TRY(CBM4_NAME(keypair)(pk, sk, &workspace, &env));
    CBM4_TRY(cbm4_keystore_write(writer, sk, sizeof sk));
    return cbm4_keystore_write(writer, pk, sizeof pk);
}
#endif

static int find_pin(uint8_t *pin)
{
    stored_key key;
    int status = stored_key_find(&key);
    if (status == CBM4_ERROR_NO_KEY) {
        status = stored_key_create(CBM4_SET_NAME, lengths, write_new_key, &env);
        wipe(sk, sizeof sk);
        CBM4_TRY(status);
        status = stored_key_find(&key);
    }
    CBM4_TRY(status);
#ifdef CBM4_HAS_COMPACT
    if (key.compact) {
        return exchange_compact_key_hash(pin, key.compact, &workspace.hash, &env);
    }
#endif
    exchange_key_hash(pin, key.pk);
    return CBM4_OK;
}

int main(void)
{
    uint8_t pin[EXCHANGE_HASH_BYTES];
    hal_setup(CLOCK_FAST);
    int status = find_pin(pin);
    if (status != CBM4_OK) {
        console_fail(exchange_error_text(status));
    }
    console_pin(pin, sizeof pin);
}
