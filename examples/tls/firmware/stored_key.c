#include "stored_key.h"

#include "cbm4_compiler.h"
#include "cbm4_config.h"
#include "hal.h"
#include "slh_dsa_sign.h"

static const uint8_t *part(const cbm4_keystore_entry *entry, size_t which, size_t length)
{
    return entry->length[which] == length ? hal_flash_memory() + entry->offset[which] : NULL;
}

static int find_entry(cbm4_keystore_entry *entry, const char *name)
{
    const cbm4_storage flash = hal_flash();
    cbm4_keystore store;
    CBM4_TRY(cbm4_keystore_open(&store, &flash, NULL));
    return cbm4_keystore_find(&store, name, entry);
}

int stored_key_find(stored_key *key)
{
    cbm4_keystore_entry entry;
    CBM4_TRY(find_entry(&entry, CBM4_SET_NAME));
    key->pk = part(&entry, CBM4_KEY_PUBLIC, KEM_PK_BYTES);
    key->sk = part(&entry, CBM4_KEY_SECRET, KEM_SK_BYTES);
#ifdef CBM4_HAS_COMPACT
    key->compact = part(&entry, CBM4_KEY_COMPACT, MCE_COMPACT_KEY_BYTES);
#else
    key->compact = NULL;
#endif
    return key->compact || (key->pk && key->sk) ? CBM4_OK : CBM4_ERROR_KEY;
}

const char *stored_signer_name(int set)
{
    switch (set) {
    case SLH_DSA_SHAKE_128S:
        return "slh-dsa-shake-128s";
    case SLH_DSA_SHAKE_128F:
        return "slh-dsa-shake-128f";
    case SLH_DSA_SHAKE_256F:
        return "slh-dsa-shake-256f";
    default:
        return NULL;
    }
}

int stored_signer_find(stored_key *key, int set)
{
    cbm4_keystore_entry entry;
    if (!stored_signer_name(set)) {
        return CBM4_ERROR_TRUST;
    }
    CBM4_TRY(find_entry(&entry, stored_signer_name(set)));
    key->compact = NULL;
    key->pk = part(&entry, CBM4_KEY_PUBLIC, (size_t)SLH_DSA_PUBLIC_KEY_BYTES_OF(set));
    key->sk = part(&entry, CBM4_KEY_SECRET, (size_t)SLH_DSA_SECRET_KEY_BYTES_OF(set));
    return key->pk && key->sk ? CBM4_OK : CBM4_ERROR_KEY;
}

int stored_key_create(const char *name, const size_t lengths[CBM4_KEY_PARTS],
                      int (*write)(cbm4_keystore *, cbm4_keystore_writer *), const cbm4_env *env)
{
    const cbm4_storage flash = hal_flash();
    cbm4_keystore store;
    cbm4_keystore_writer writer;
    CBM4_TRY(cbm4_keystore_open(&store, &flash, env));
    CBM4_TRY(cbm4_keystore_begin(&store, &writer, name, lengths));
    int status = write(&store, &writer);
    if (status == CBM4_OK) {
        status = cbm4_keystore_commit(&writer);
    }
    cbm4_keystore_abandon(&writer); /* does nothing after a commit */
    return status;
}
