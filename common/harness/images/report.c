#include "report.h"

#include <string.h>

static void send_text(const char *text)
{
    hal_send((const uint8_t *)text, strlen(text));
}

void report_begin(enum clock_mode clock)
{
    harness_setup(clock);
    hal_send_str("==========================");
}

void report_end(void)
{
    int status = harness_drop_pk();
    if (status != CBM4_OK) {
        report_verdict(false, harness_status_text(status));
    }
    hal_send_str("#");
    hal_halt();
}

void report_figure(const char *operation, const char *quantity, uint64_t value)
{
    char digits[sizeof "18446744073709551615"] = {0};
    char *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    send_text(operation);
    send_text(" ");
    send_text(quantity);
    hal_send_str(":");
    hal_send_str(first);
}

void report_verdict(bool passed, const char *what)
{
    send_text(passed ? "OK " : "ERROR ");
    send_text(what);
    hal_send_str("\n");
}

void report_require(int status)
{
    if (status != CBM4_OK) {
        report_verdict(false, harness_status_text(status));
        report_end();
    }
}
