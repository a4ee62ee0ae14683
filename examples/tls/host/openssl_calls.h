/* All that the host's program asks of OpenSSL, 3.5 or later. An error ends the program. */
#ifndef TLS_OPENSSL_CALLS_H
#define TLS_OPENSSL_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The `random` of cbm4_env. */
int openssl_random(void *context, uint8_t *out, size_t length);

/* Signs a key's hash with the SLH-DSA-SHAKE-128s key in a PEM file. */
void openssl_sign(uint8_t *signature, const uint8_t *key_hash, const char *pem_path);

/* TLS 1.3 with `psk` and X25519, and one message each way. Prints the other side's. */
void openssl_session(int connection, bool as_server, const uint8_t *psk);

#endif
