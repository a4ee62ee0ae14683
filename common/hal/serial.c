/* Strings and time-outs on top of a platform's single bytes. */
#include "platform.h"
#include <string.h>

void hal_send(const uint8_t *data, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        hal_watchdog_feed();
        platform_send(data[i]);
    }
}

void hal_send_str(const char *text)
{
    hal_send((const uint8_t *)text, strlen(text));
    platform_send('\n');
}

static bool receive_within(uint8_t *byte, uint64_t patience)
{
    uint64_t start = hal_get_time();
    while (!platform_receive(byte)) {
        hal_watchdog_feed();
        if (hal_get_time() - start >= patience) {
            return false;
        }
    }
    return true;
}

size_t hal_receive(uint8_t *data, size_t length, uint32_t timeout_ms)
{
    uint64_t patience = (uint64_t)timeout_ms * (hal_clock_hz() / 1000);
    size_t count = 0;
    while (count < length && receive_within(&data[count], patience)) {
        count++;
    }
    return count;
}
