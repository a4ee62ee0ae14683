/* What differs between the Discovery's two back ends: back_end_opencm3.c if the build defines
 * HAL_OPENCM3, else back_end_registers.c. Each also has platform_send, platform_receive,
 * hal_flush and hal_watchdog_feed. */
#ifndef CBM4_BACK_END_H
#define CBM4_BACK_END_H

#include "platform.h"

#define HSI_HZ 16000000

/* The PLL takes the 8 MHz crystal down to 1 MHz, multiplies by `pll_n`, and divides by `pll_p` for
 * the core and by `pll_q` for the RNG's 48 MHz. */
#define PLL_M 8
typedef struct {
    uint32_t core_hz, apb1_hz, apb2_hz;
    uint16_t pll_n;
    uint8_t pll_p, pll_q;
    uint8_t apb1_prescaler, apb2_prescaler; /* as RCC_CFGR codes them */
    uint8_t wait_states;
} clock_plan;

/* Clocks the RNG and USART2, and gives the USART pins PA2 and PA3. */
void back_end_enable_peripherals(void);

/* Returns false, with the core and its buses at HSI_HZ, if the crystal or the PLL does not start.
 */
bool back_end_start_clock(const clock_plan *plan);

/* 8N1, in both directions. */
void back_end_start_serial(uint32_t divider);

bool back_end_start_watchdog(uint32_t timeout_ms);

/* Reads and clears the cause of the last reset. */
bool back_end_take_watchdog_flag(void);

/* From rng.c. The generator must rest while the PLL does; hal_random starts it again. */
void rng_stop(void);

#endif
