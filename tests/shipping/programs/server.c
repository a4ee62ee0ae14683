/* Uses the library for servers as a program would. Prints each set and the implementation that the
 * library chose, and exits with the line of the first check that fails. */
#include "cbm4_host.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)                              \
    if (!(condition)) {                               \
        fprintf(stderr, "line %d fails\n", __LINE__); \
        exit(1);                                      \
    }

static uint8_t pk[1 << 21], other_pk[sizeof pk], sk[1 << 15], ct[1 << 15];

static void three_calls(const cbm4_kem *kem)
{
    const cbm4_kem *portable = cbm4_kem_find_implementation(kem->name, "portable");
    uint8_t sent[32], received[32];
    CHECK(portable && strcmp(portable->implementation, "portable") == 0);
    CHECK(kem->keypair(other_pk, sk) == CBM4_OK && kem->keypair(pk, sk) == CBM4_OK);
    CHECK(memcmp(pk, other_pk, kem->pk_bytes) != 0 && kem->check(pk, sk) == CBM4_OK);
    CHECK(portable->enc(ct, sent, pk) == CBM4_OK && kem->dec(received, ct, sk) == CBM4_OK);
    CHECK(kem->ss_bytes == sizeof sent && memcmp(sent, received, sizeof sent) == 0);
}

static int take(void *descriptor, uint8_t *out, size_t length)
{
    for (ssize_t got; length > 0; out += got, length -= (size_t)got) {
        got = read(*(int *)descriptor, out, length);
        if (got <= 0) {
            return 1;
        }
    }
    return 0;
}

static int give(void *descriptor, const uint8_t *data, size_t length)
{
    return write(*(int *)descriptor, data, length) != (ssize_t)length;
}

/* Offers `pk` with `proof` as its signature from a second process, or a new key with `proof` as the
 * signing key. Returns the status of the answer. */
static int exchange(const cbm4_kem *kem, exchange_trust trust, const uint8_t *proof,
                    const uint8_t *anchor)
{
    static const uint8_t secret[EXCHANGE_SECRET_BYTES] = {1, 2, 3};
    uint8_t psk[EXCHANGE_PSK_BYTES], owners[sizeof psk];
    int down[2], up[2];
    CHECK(pipe(down) == 0 && pipe(up) == 0);
    const pid_t owner = fork();
    if (owner == 0) {
        const exchange_channel channel = {{take, &up[0]}, {give, &down[1]}, secret};
        close(up[1]);
        const int offered = trust == EXCHANGE_EPHEMERAL_128F
                                ? kem->exchange->offer_ephemeral(psk, trust, proof, &channel, NULL)
                                : kem->exchange->offer(psk, pk, sk, proof, &channel, NULL);
        _exit(offered || give(&down[1], psk, sizeof psk));
    }
    const exchange_channel channel = {{take, &down[0]}, {give, &up[1]}, secret};
    close(down[1]);
    const int status = kem->exchange->answer(psk, trust, anchor, &channel, NULL);
    close(up[1]);
    if (status == CBM4_OK) {
        CHECK(take(&down[0], owners, sizeof owners) == 0 && memcmp(psk, owners, sizeof psk) == 0);
    }
    close(down[0]);
    close(up[0]);
    CHECK(waitpid(owner, NULL, 0) == owner);
    return status;
}

static void exchanges(const cbm4_kem *kem)
{
    static const uint8_t no_signature[1 << 13];
    uint8_t hash[EXCHANGE_HASH_BYTES];
    kem->exchange->key_hash(hash, pk);
    const int pinned = exchange(kem, EXCHANGE_PINNED, NULL, hash);
    printf("%s %s: %s\n", kem->name, kem->implementation, cbm4_strerror(pinned));
    CHECK(fflush(stdout) == 0 && kem->exchange->signature_bytes <= sizeof no_signature);
    CHECK(exchange(kem, EXCHANGE_SIGNED, no_signature, hash) == CBM4_ERROR_SIGNATURE);
    hash[0] ^= 1;
    CHECK(pinned != CBM4_OK || exchange(kem, EXCHANGE_PINNED, NULL, hash) == CBM4_ERROR_PIN);
}

static void ephemeral_exchange(const cbm4_kem *kem)
{
    const exchange_trust trust = EXCHANGE_EPHEMERAL_128F;
    uint8_t anchor[32], signing_key[64];
    CHECK(kem->exchange->signing_keypair(EXCHANGE_PINNED, anchor, signing_key, NULL) ==
          CBM4_ERROR_TRUST);
    CHECK(kem->exchange->signing_keypair(trust, anchor, signing_key, NULL) == CBM4_OK);
    CHECK(exchange(kem, trust, signing_key, anchor) == CBM4_OK);
}

/* Signing is slow, so it is done only with the argument "ephemeral". */
int main(int argc, char **argv)
{
    CHECK(strcmp(cbm4_version(), CBM4_VERSION_STRING) == 0);
    CHECK(!cbm4_kem_find(NULL) && !cbm4_kem_find("") && !cbm4_kem_find("hqc"));
    CHECK(cbm4_kem_find("HQC-1") && !cbm4_kem_find_implementation("hqc-1", "m4f"));
    for (size_t i = 0; cbm4_kem_at(i); i++) {
        const cbm4_kem *kem = cbm4_kem_at(i);
        CHECK(cbm4_kem_find(kem->name) == kem);
        three_calls(kem);
        exchanges(kem);
        if (argc > 1 && strcmp(argv[1], "ephemeral") == 0) {
            ephemeral_exchange(kem);
        }
    }
    return 0;
}
