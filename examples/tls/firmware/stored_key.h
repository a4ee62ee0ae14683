/* A server's static key or signing key, which lives in the key store and is used in place. */
#ifndef TLS_STORED_KEY_H
#define TLS_STORED_KEY_H

#include "exchange.h"
#include "keystore.h"

typedef struct {
    const uint8_t *compact; /* with CBM4_HAS_COMPACT; if this is null, the other two are not */
    const uint8_t *pk, *sk;
} stored_key;

/* CBM4_ERROR_NO_KEY: there is certainly none of this set. CBM4_ERROR_KEY: it is damaged or
 * incomplete. After any error but the first, a key may be there: do not make a new one. */
int stored_key_find(stored_key *key);

/* The same for a set of slh_dsa.h, or CBM4_ERROR_TRUST if there is no such set. */
int stored_signer_find(stored_key *key, int set);

/* The name of its entry, or null. */
const char *stored_signer_name(int set);

/* Stores what `write` gives its writer as the entry `name`, or stores nothing if that fails. */
int stored_key_create(const char *name, const size_t lengths[CBM4_KEY_PARTS],
                      int (*write)(cbm4_keystore *, cbm4_keystore_writer *), const cbm4_env *env);

#endif
