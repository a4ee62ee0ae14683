/* Encapsulates to a Classic McEliece key that comes over the serial port and is never stored.
 *
 * The board sends ">" whenever it wants the next 1,024 bytes, and in the end the ciphertext and
 * the shared secret. A product would check the transfer, and keep the secret to itself. */
#include "api.h"
#include "hal.h"

#define CHUNK_BYTES 1024
#define PATIENCE_MS 10000

static void send_hex_line(const uint8_t *data, size_t length)
{
    static const uint8_t digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) {
        const uint8_t pair[] = {digits[data[i] >> 4], digits[data[i] & 15]};
        hal_send(pair, sizeof pair);
    }
    hal_send_str("");
}

static int encapsulate(uint8_t *ct, uint8_t *ss)
{
    crypto_kem_enc_stream stream;
    uint8_t chunk[CHUNK_BYTES];
    int status = crypto_kem_enc_init(&stream);
    for (size_t left = CRYPTO_PUBLICKEYBYTES; status == 0 && left > 0;) {
        size_t wanted = left < sizeof chunk ? left : sizeof chunk;
        hal_send((const uint8_t *)">", 1);
        if (hal_receive(chunk, wanted, PATIENCE_MS) != wanted) {
            break;
        }
        status = crypto_kem_enc_update(&stream, chunk, wanted);
        left -= wanted;
    }
    /* Reports any earlier error, or a key that was cut short, and wipes the stream. */
    return crypto_kem_enc_final(&stream, ct, ss);
}

int main(void)
{
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES], ss[CRYPTO_BYTES];
    hal_setup(CLOCK_FAST);
    int status = encapsulate(ct, ss);
    hal_send_str("");
    if (status == 0) {
        send_hex_line(ct, sizeof ct);
        send_hex_line(ss, sizeof ss);
    } else {
        hal_send_str("ERROR");
    }
    hal_send_str("#");
}
