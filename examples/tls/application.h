/* What the board and the host agree on above the exchange. The client sends one message, and the
 * server answers with ANSWER_PREFIX and that message. */
#ifndef TLS_APPLICATION_H
#define TLS_APPLICATION_H

#define PSK_IDENTITY "cbm4 exchange 1"
#define ANSWER_PREFIX "you said: "
#define MAX_MESSAGE_BYTES 100
#define MAX_ANSWER_BYTES (sizeof ANSWER_PREFIX - 1 + MAX_MESSAGE_BYTES)

/* A handshake is the first to show whether both sides derived the same key. */
#define HANDSHAKE_FAILED                                                                     \
    "the TLS handshake failed; the device secrets differ, or the connection was changed or " \
    "replayed"

#endif
