/* pqm4's output format. Its host ends a run at any "#" and an iteration at any "+", and counts
 * "OK" and "ERROR" wherever they stand, so no other text may hold those. */
#ifndef CBM4_REPORT_H
#define CBM4_REPORT_H

#include "harness.h"

/* harness_setup and the opening line. */
void report_begin(enum clock_mode clock);

/* Erases the kept public key, prints the closing line and halts. */
__attribute__((noreturn)) void report_end(void);

/* "<operation> <quantity>:", and the value on a line of its own. */
void report_figure(const char *operation, const char *quantity, uint64_t value);

/* "OK <what>" or "ERROR <what>", and an empty line. */
void report_verdict(bool passed, const char *what);

/* Unless `status` is CBM4_OK, prints "ERROR" with its cause and ends the run. */
void report_require(int status);

#endif
