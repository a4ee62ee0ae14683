/* Frames on the serial port: SLIP around a type, a sequence number, a payload and a CRC-32. */
#ifndef CBM4_FRAME_H
#define CBM4_FRAME_H

#include "protocol.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FRAME_CRC_BYTES 4

typedef struct {
    uint8_t type;
    uint8_t sequence;
    size_t length;
    uint8_t payload[PROTOCOL_MAX_PAYLOAD + FRAME_CRC_BYTES];
} frame;

void frame_send(uint8_t type, uint8_t sequence, const uint8_t *payload, size_t length);

/* Waits for an intact frame and drops everything else. Returns false once the line has been silent
 * for `timeout_ms`. Any bytes are safe, and `length` is at most PROTOCOL_MAX_PAYLOAD on success. */
bool frame_receive(frame *out, uint32_t timeout_ms);

#endif
