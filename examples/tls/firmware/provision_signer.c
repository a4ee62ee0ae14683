/* The image that an ephemeral server runs once. Unless the key store has a signing key for
 * settings.trust, it generates one there. It prints the public key; no secret leaves the board. */
#include "board.h"
#include "cbm4_wipe.h"
#include "console.h"
#include "keystore.h"
#include "settings.h"
#include "slh_dsa_sign.h"
#include "stored_key.h"

static const cbm4_env env = {board_random, NULL, NULL};

#define SET EXCHANGE_SIGNATURE_SET(settings.trust)
#define SK_BYTES ((size_t)SLH_DSA_SECRET_KEY_BYTES_OF(SET))
#define PK_BYTES ((size_t)SLH_DSA_PUBLIC_KEY_BYTES_OF(SET))

static int write_new_key(cbm4_keystore *store, cbm4_keystore_writer *writer)
{
    uint8_t pk[SLH_DSA_PUBLIC_KEY_BYTES_OF(SLH_DSA_SHAKE_256F)];
    uint8_t sk[SLH_DSA_SECRET_KEY_BYTES_OF(SLH_DSA_SHAKE_256F)];
    (void)store;
    CBM4_TRY(slh_dsa_keypair(SET, pk, sk, &env));
    const int status = cbm4_keystore_write(writer, sk, SK_BYTES);
    wipe(sk, sizeof sk);
    return status == CBM4_OK ? cbm4_keystore_write(writer, pk, PK_BYTES) : status;
}

static int find_signer(stored_key *signer)
{
    const size_t lengths[CBM4_KEY_PARTS] = {SK_BYTES, PK_BYTES};
    const int status = stored_signer_find(signer, SET);
    if (status != CBM4_ERROR_NO_KEY) {
        return status;
    }
    CBM4_TRY(stored_key_create(stored_signer_name(SET), lengths, write_new_key, &env));
    return stored_signer_find(signer, SET);
}

int main(void)
{
    stored_key signer;
    hal_setup(CLOCK_FAST);
    const int status = find_signer(&signer);
    if (status != CBM4_OK) {
        console_fail(exchange_error_text(status));
    }
    console_pin(signer.pk, PK_BYTES);
}
