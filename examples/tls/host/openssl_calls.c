#include "openssl_calls.h"

#include "application.h"
#include "exchange.h"
#include "fail.h"
#include <errno.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <string.h>

#if OPENSSL_VERSION_NUMBER < 0x30500000
#error "SLH-DSA needs OpenSSL 3.5 or later"
#endif

#define MESSAGE "hello from OpenSSL on the host"
#define SIGNATURE_SCHEME "SLH-DSA-SHAKE-128s"

static void require(bool done, const char *what)
{
    if (!done) {
        fail(EXIT_FAILED, what, NULL);
    }
}

int openssl_random(void *context, uint8_t *out, size_t length)
{
    (void)context;
    return RAND_priv_bytes_ex(NULL, out, length, 0) == 1 ? 0 : -1;
}

void openssl_sign(uint8_t *signature, const uint8_t *key_hash, const char *pem_path)
{
    FILE *file = fopen(pem_path, "r");
    if (!file) {
        fail(EXIT_USAGE, pem_path, strerror(errno));
    }
    EVP_PKEY *key = PEM_read_PrivateKey(file, NULL, NULL, NULL);
    fclose(file);
    if (!key || !EVP_PKEY_is_a(key, SIGNATURE_SCHEME)) {
        fail(EXIT_USAGE, pem_path, "not a private " SIGNATURE_SCHEME " key in PEM format");
    }
    char context[] = EXCHANGE_SIGNATURE_CONTEXT;
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, context, sizeof context - 1),
        OSSL_PARAM_END};
    size_t length = SLH_DSA_SIGNATURE_BYTES;
    EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, SIGNATURE_SCHEME, NULL);
    EVP_PKEY_CTX *signer = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    require(scheme && signer && EVP_PKEY_sign_message_init(signer, scheme, parameters) == 1 &&
                EVP_PKEY_sign(signer, signature, &length, key_hash, EXCHANGE_HASH_BYTES) == 1,
            "cannot sign the key");
    EVP_PKEY_CTX_free(signer);
    EVP_SIGNATURE_free(scheme);
    EVP_PKEY_free(key);
}

/* OpenSSL takes an external pre-shared key in the form of a session. */
static SSL_SESSION *psk_session(SSL *ssl)
{
    static const uint8_t chacha20_poly1305_sha256[] = {0x13, 0x03};
    SSL_SESSION *session = SSL_SESSION_new();
    require(session &&
                SSL_SESSION_set1_master_key(session, SSL_get_app_data(ssl), EXCHANGE_PSK_BYTES) &&
                SSL_SESSION_set_cipher(session, SSL_CIPHER_find(ssl, chacha20_poly1305_sha256)) &&
                SSL_SESSION_set_protocol_version(session, TLS1_3_VERSION),
            "cannot set up the pre-shared key");
    return session;
}

static int use_psk(SSL *ssl, const EVP_MD *digest, const unsigned char **identity, size_t *length,
                   SSL_SESSION **session)
{
    (void)digest;
    *identity = (const unsigned char *)PSK_IDENTITY;
    *length = sizeof PSK_IDENTITY - 1;
    *session = psk_session(ssl);
    return 1;
}

static int find_psk(SSL *ssl, const unsigned char *identity, size_t length, SSL_SESSION **session)
{
    bool ours = length == sizeof PSK_IDENTITY - 1 && memcmp(identity, PSK_IDENTITY, length) == 0;
    *session = ours ? psk_session(ssl) : NULL;
    return 1;
}

static SSL_CTX *configure(bool as_server)
{
    SSL_CTX *context = SSL_CTX_new(as_server ? TLS_server_method() : TLS_client_method());
    require(context && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
                SSL_CTX_set_ciphersuites(context, "TLS_CHACHA20_POLY1305_SHA256") &&
                SSL_CTX_set1_groups_list(context, "X25519") && SSL_CTX_set_num_tickets(context, 0),
            "cannot set up TLS");
    SSL_CTX_clear_options(context, SSL_OP_ENABLE_MIDDLEBOX_COMPAT | SSL_OP_ALLOW_NO_DHE_KEX);
    if (as_server) {
        SSL_CTX_set_psk_find_session_callback(context, find_psk);
    } else {
        /* No authority is trusted, so a server that shows a certificate instead is refused. */
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
        SSL_CTX_set_psk_use_session_callback(context, use_psk);
    }
    return context;
}

static void converse(SSL *ssl, bool as_server)
{
    static const char broken[] = "the TLS connection failed after its handshake";
    char text[MAX_ANSWER_BYTES] = ANSWER_PREFIX;
    const size_t start = as_server ? sizeof ANSWER_PREFIX - 1 : 0;
    size_t length = 0;
    require(as_server || SSL_write(ssl, MESSAGE, sizeof MESSAGE - 1) > 0, broken);
    require(SSL_read_ex(ssl, text + start, sizeof text - start, &length) == 1, broken);
    require(!as_server || SSL_write(ssl, text, (int)(start + length)) > 0, broken);
    print_text(stdout, text + start, length);
    putchar('\n');
    /* The second call waits for the other side's close_notify. */
    if (SSL_shutdown(ssl) == 0) {
        SSL_shutdown(ssl);
    }
}

void openssl_session(int connection, bool as_server, const uint8_t *psk)
{
    SSL_CTX *context = configure(as_server);
    SSL *ssl = SSL_new(context);
    require(ssl && SSL_set_fd(ssl, connection) && SSL_set_app_data(ssl, (void *)psk),
            "cannot set up TLS");
    int result = as_server ? SSL_accept(ssl) : SSL_connect(ssl);
    if (result != 1 && (SSL_get_error(ssl, result) == SSL_ERROR_SYSCALL ||
                        ERR_GET_REASON(ERR_peek_error()) == SSL_R_UNEXPECTED_EOF_WHILE_READING)) {
        fail(EXIT_FAILED, "TLS was cut short", "the other side closed the connection");
    }
    require(result == 1, HANDSHAKE_FAILED);
    require(SSL_session_reused(ssl) && SSL_get_negotiated_group(ssl) == NID_X25519,
            "the handshake did not use both the pre-shared key and X25519");
    converse(ssl, as_server);
    SSL_free(ssl);
    SSL_CTX_free(context);
}
