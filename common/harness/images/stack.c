/* The `stack` image. A NIST call has its workspace on the stack, so "stack usage" includes the
 * workspace to be comparable; the next figure says how much of it that is. */
#include "benchmark.h"

int main(void)
{
    harness_cost costs[OPERATIONS];
    report_begin(CLOCK_FAST);
    harness_measure_stack(true);
    bool agreed = benchmark_round(costs);
    for (int i = 0; i < OPERATIONS; i++) {
        if (costs[i].stack_bytes == HAL_STACK_OVERFLOW) {
            report_verdict(false, "stack overflow");
            report_end();
        }
    }
    for (int i = 0; agreed && i < OPERATIONS; i++) {
        size_t workspace = costs[i].workspace_bytes;
        report_figure(operation_names[i], "stack usage", costs[i].stack_bytes + workspace);
        report_figure(operation_names[i], "workspace", workspace);
    }
    report_verdict(agreed, "KEYS");
    report_end();
}
