#include "frame.h"
#include "bytes.h"
#include "hal.h"

enum { END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

#define HEADER_BYTES 2
#define CRC_START 0xFFFFFFFFu
#define CRC_POLYNOMIAL 0xEDB88320u

/* Without a table, since payloads may be secret and the flash has a data cache. */
static uint32_t crc_add(uint32_t crc, const uint8_t *data, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (CRC_POLYNOMIAL & -(crc & 1));
        }
    }
    return crc;
}

static uint32_t checksum(const uint8_t header[HEADER_BYTES], const uint8_t *payload, size_t length)
{
    return ~crc_add(crc_add(CRC_START, header, HEADER_BYTES), payload, length);
}

static void send_byte(uint8_t byte)
{
    hal_send(&byte, 1);
}

static void send_escaped(const uint8_t *data, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (data[i] == END || data[i] == ESCAPE) {
            send_byte(ESCAPE);
            send_byte(data[i] == END ? ESCAPED_END : ESCAPED_ESCAPE);
        } else {
            send_byte(data[i]);
        }
    }
}

void frame_send(uint8_t type, uint8_t sequence, const uint8_t *payload, size_t length)
{
    const uint8_t header[HEADER_BYTES] = {type, sequence};
    uint8_t crc[FRAME_CRC_BYTES];

    store32(crc, checksum(header, payload, length));
    send_byte(END);
    send_escaped(header, sizeof header);
    send_escaped(payload, length);
    send_escaped(crc, sizeof crc);
    send_byte(END);
}

/* `count` is what came between two END bytes, which may be more than was kept. */
static bool accept(frame *out, const uint8_t header[HEADER_BYTES], size_t count)
{
    if (count < HEADER_BYTES + FRAME_CRC_BYTES || count > HEADER_BYTES + sizeof out->payload) {
        return false;
    }
    out->type = header[0];
    out->sequence = header[1];
    out->length = count - HEADER_BYTES - FRAME_CRC_BYTES;
    return load32(out->payload + out->length) == checksum(header, out->payload, out->length);
}

bool frame_receive(frame *out, uint32_t timeout_ms)
{
    uint8_t header[HEADER_BYTES] = {0};
    size_t count = 0;
    bool escaped = false;
    uint8_t byte;

    while (hal_receive(&byte, 1, timeout_ms) == 1) {
        if (byte == END) {
            if (accept(out, header, count)) {
                return true;
            }
            count = 0;
        } else if (byte != ESCAPE && count <= HEADER_BYTES + sizeof out->payload) {
            const uint8_t value = !escaped ? byte : byte == ESCAPED_END ? END : ESCAPE;
            if (count < HEADER_BYTES) {
                header[count] = value;
            } else if (count < HEADER_BYTES + sizeof out->payload) {
                out->payload[count - HEADER_BYTES] = value;
            }
            count++;
        }
        escaped = byte == ESCAPE;
    }
    return false;
}
