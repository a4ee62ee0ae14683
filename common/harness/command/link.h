/* The device's side of the conversation with the host.
 *
 * Each frame of the host gets one answer, and a repeated frame gets that answer again. The host
 * sends only after an answer, when the device does nothing but listen, so no byte arrives while the
 * core computes or stalls on flash. A command runs from link_await_command to link_finish. Calls in
 * between return 0, or CBM4_ERROR_CANCELLED once the host has gone silent or begun something else.
 */
#ifndef CBM4_LINK_H
#define CBM4_LINK_H

#include "cbm4.h"
#include "frame.h"

/* Tells the host that the image has started. `build_id` must stay valid. */
void link_start(const uint8_t build_id[PROTOCOL_BUILD_ID_BYTES]);

/* Serves greetings until a command comes. Its frame lasts until the next read or write. */
const frame *link_await_command(void);

/* The next `length` bytes of one of the host's streams. */
int link_read(stream_id stream, uint8_t *out, size_t length);

/* The same, handed to `sink` frame by frame. Returns the first non-zero result of the sink. */
int link_read_into(stream_id stream, const cbm4_sink *sink, size_t length);

/* Appends to a stream. Bytes may wait for a full frame, another stream, or the end. */
int link_write(stream_id stream, const uint8_t *data, size_t length);

/* Returns once the host has every byte that was written. */
int link_flush(void);

/* Adds to the number of public-key bytes done, which heartbeats report. */
void link_count_pk(size_t length);

/* A progress callback. Sends a heartbeat before each erase, and otherwise when one is due. */
int link_heartbeat(void *context, cbm4_event event);

/* How many erases it has announced since the start. */
uint32_t link_erases(void);

/* Reports the command's status, and wipes what its frames held. */
void link_finish(int status);

#endif
