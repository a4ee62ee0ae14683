/* The state of the virtual STM32F407, and what its parts offer each other.
 *
 * Time advances by whole basic blocks. Each part keeps the moment of its next event, `schedule`
 * turns the earliest into a cycle count, and the block hook compares against only that. Unicorn is
 * stopped between blocks, never from a register access: those leave a request and return. */
#ifndef CBM4_CHIP_H
#define CBM4_CHIP_H

#include "../model/accelerator.h"
#include <math.h>

#define FLASH_BASE 0x08000000U
#define FLASH_BYTES 0x100000U
#define CCM_BASE 0x10000000U
#define CCM_BYTES 0x10000U
#define SRAM_BASE 0x20000000U
#define SRAM_BYTES 0x20000U
#define SECTORS 12
#define EXCEPTIONS (16 + 82)
#define BLOCK_SLOTS ((FLASH_BYTES + SRAM_BYTES) / 2)
#define MESSAGE_BYTES 256
#define OUTPUT_BYTES 65536
#define NEVER INFINITY
#define BIT(n) (1U << (n))

/* ---- Mirrored in chip_interface.py ---- */

enum flash_fault { FLASH_SOUND, FLASH_PROTECTED, FLASH_ABORTED, FLASH_SILENT };
enum rng_fault { RNG_SOUND, RNG_CLOCK, RNG_SEED, RNG_STUCK, RNG_DEAD };
enum outcome { RAN, REFUSED, POWER_CUT };

/* The host may change these between runs. */
struct settings {
    uint64_t cut_operation, failing_operation; /* in the count of status.flash_operations */
    uint64_t rng_fault_from;                   /* in the count of status.rng_words */
    double cut_time;
    uint32_t baud, flash_fault, rng_fault;
    bool exact_cycles, check_alignment, worst_case, lossy_uart, no_crystal;
};

struct status {
    uint64_t cycles, flash_cycles, flash_operations, rng_words, lost_bytes;
    double flash_seconds, idle_seconds;
    uint32_t hclk, resets, watchdog_resets, erase_counts[SECTORS];
    char error[MESSAGE_BYTES]; /* why the last run was refused */
    char fault[MESSAGE_BYTES]; /* the last fault that the core took since its reset */
};

/* ---- The parts ---- */

struct rcc {
    uint32_t cr, pllcfgr, cfgr, csr, pwr_cr;
    uint32_t gates[20]; /* the reset, enable and low-power registers, from offset 0x10 */
    double hse_ready, pll_ready;
    uint32_t apb1;
    uint32_t fresh_gate, fresh_bits; /* clocks enabled at `fresh_cycle` and not yet read back */
    uint64_t fresh_cycle;
};

struct flash {
    uint32_t acr, sr, cr;
    enum { WANTS_KEY1, WANTS_KEY2, JAMMED } keys;
    double started, done;  /* `done` is NEVER unless an operation runs */
    uint32_t offset, size; /* of that operation */
    bool erasing;
    enum flash_fault fault;
    bool data_cached;       /* the data cache has been on since it was last reset */
    uint32_t stale_sectors; /* erased since then */
};

struct usart {
    uint32_t sr, brr, cr1, cr2, cr3, flags_seen;
    uint8_t received, waiting, shifting;
    double sent; /* when `shifting` will have left */
};

/* The host's end of the serial line, which outlasts resets. */
struct line {
    uint8_t *input;
    size_t input_at, input_size;
    double arrival; /* of input[input_at] */
    uint8_t output[OUTPUT_BYTES];
    size_t output_size, wanted;
    int stop_byte;
};

struct rng {
    uint32_t cr, latched, last;
    double ready;
};

struct watchdog {
    bool unlocked;
    struct delayed {
        uint32_t old, value;
        double settled;
    } prescaler, reload;
    double expiry, period;
};

struct counters {
    uint32_t demcr, dwt_ctrl, cyccnt; /* while CYCCNT runs, `cyccnt` is its lead on the cycles */
    uint32_t csr, rvr, cvr;           /* `cvr` holds while SysTick is stopped */
    uint64_t zero_cycle, reload_cycle;
};

struct exceptions {
    uint32_t vtor, prigroup, scr, ccr, shcsr, cfsr, hfsr, bfar, cpacr, fpccr;
    uint8_t priority[EXCEPTIONS];
    bool enabled[EXCEPTIONS], pending[EXCEPTIONS], active[EXCEPTIONS];
    unsigned pending_count;
    unsigned fault; /* a fault yet to be taken, or 0 */
    uint32_t fault_pc;
    bool unreported; /* nothing has been sent since the last fault */
};

/* Recognises a loop that only waits for a status register to change. */
struct poll {
    uint64_t cycle;
    uint32_t address, value, count, registers;
    bool read_clock;
};

struct chip {
    struct settings settings;
    struct status status;

    uint64_t deadline;     /* the cycle at which the block hook must next attend */
    uint8_t suspect;       /* block traits that make it attend sooner */
    bool wait_states;      /* the accelerator is being modelled */
    uint32_t pc;           /* of the running block */
    uint64_t epoch_cycles; /* the last change of clock */
    double epoch_seconds, until;
    struct pipeline pipeline;

    enum { BOOTING, RUNNING, SLEEPING, LOCKED_UP, OFF } state;
    enum outcome outcome;
    bool yield;             /* the host has what it waits for */
    bool stopped;           /* by a hook, which has dealt with the cause */
    uint32_t reset_request; /* the flag for RCC_CSR, or 0 */
    bool remap;             /* Unicorn's address translations are out of date */
    bool retranslate;       /* and so is its translated code */
    bool reads_watched;     /* data reads of flash go through flash_load */
    bool code_in_sram[SRAM_BYTES / 1024], any_code_in_sram;
    uint32_t code_sectors;
    uint32_t missing_page; /* the last one that was translated to nowhere */
    bool fetch_missed;
    int trap; /* Unicorn's number for an exception that it raised, or -1 */

    uc_engine *uc;
    uc_context *reset_context;
    bool seeded;
    uint64_t rng_state, noise_state;

    struct rcc rcc;
    struct flash flash;
    struct usart usart;
    struct line line;
    struct rng rng;
    struct watchdog watchdog;
    struct counters counters;
    struct exceptions exceptions;
    struct poll poll;
    uint32_t gpio[5][10];

    uint8_t *rom, *sram, *ccm; /* page-aligned, in one allocation */
    uint8_t undo[FLASH_BYTES]; /* what the running flash operation overwrote */
    struct accelerator art;
    struct block *blocks[BLOCK_SLOTS];
};

/* chip.c */
void refuse(struct chip *chip, const char *format, ...) __attribute__((format(printf, 2, 3)));
void refuse_register(struct chip *chip, const char *peripheral, uint32_t offset);
void request_reset(struct chip *chip, uint32_t flag);
void cut_power(struct chip *chip);
uint64_t next_random(uint64_t *state);

/* events.c */
double now(const struct chip *chip);
void set_hclk(struct chip *chip, uint32_t hz);
void schedule(struct chip *chip);
void advance(struct chip *chip);
bool must_stop(const struct chip *chip);
void idle(struct chip *chip);
void wait_for_flash(struct chip *chip);
void note_feed(struct chip *chip);
void note_poll(struct chip *chip, uint32_t address, uint32_t value, bool change_is_due);

/* cpu.c */
bool cpu_open(struct chip *chip);
void cpu_run(struct chip *chip);
uint32_t cpu_get(const struct chip *chip, int name);
void cpu_set(struct chip *chip, int name, uint32_t value);

/* bus.c */
bool bus_attach(struct chip *chip);
uint8_t *bus_memory(const struct chip *chip, uint32_t address, uint32_t size);

/* rcc.c. A gate is the offset of an enable register. */
enum { AHB1ENR = 0x30, AHB2ENR = 0x34, APB1ENR = 0x40, APB2ENR = 0x44 };
enum { PIN_RESET = BIT(26), POWER_RESET = BIT(25) | BIT(27), SOFTWARE_RESET = BIT(28) };
enum { WATCHDOG_RESET = BIT(29), CCM_GATE = 20, RNG_GATE = 6, USART2_GATE = 17 };
void rcc_reset(struct chip *chip, uint32_t flags);
bool rcc_enabled(const struct chip *chip, uint32_t gate, unsigned bit);
double rcc_rng_clock(const struct chip *chip);
void rcc_check_limits(struct chip *chip);

/* flash.c, flash_cells.c. Offsets count from the start of the flash. */
void flash_reset(struct chip *chip);
void flash_route_reads(struct chip *chip);
uint32_t flash_load(struct chip *chip, uint32_t offset, unsigned size);
void flash_store(struct chip *chip, uint32_t offset, unsigned size, uint32_t value);
void flash_finish(struct chip *chip);
void flash_interrupt(struct chip *chip);
unsigned sector_at(uint32_t offset);
uint32_t sector_start(unsigned sector);
void cells_erase(struct chip *chip, unsigned first_sector, unsigned count);
void cells_program(struct chip *chip, uint32_t offset, unsigned size, uint32_t value);
void cells_restore(struct chip *chip);
void cells_scramble(struct chip *chip);

static inline bool flash_busy(const struct chip *chip)
{
    return chip->flash.done != NEVER;
}

/* usart.c, gpio.c */
void usart_reset(struct chip *chip);
void usart_sent(struct chip *chip);
void usart_arrived(struct chip *chip);
bool usart_interrupts(const struct chip *chip);
void gpio_reset(struct chip *chip);
bool gpio_serves_usart2(const struct chip *chip, unsigned pin);

/* rng.c, watchdog.c, counters.c */
void rng_reset(struct chip *chip);
void watchdog_reset(struct chip *chip);
void counters_reset(struct chip *chip);
void systick_wrapped(struct chip *chip);

/* exceptions.c, scb.c */
enum { NMI = 2, HARD_FAULT, MEMORY_FAULT, BUS_FAULT, USAGE_FAULT };
enum { SVCALL = 11, PENDSV = 14, SYSTICK, USART2_INTERRUPT = 16 + 38 };
enum { IACCVIOL = BIT(0), IBUSERR = BIT(8), PRECISERR = BIT(9), IMPRECISERR = BIT(10) };
enum { STKERR = BIT(12), BFARVALID = BIT(15), UNDEFINSTR = BIT(16), INVSTATE = BIT(17) };
enum { NOCP = BIT(19), UNALIGNED = BIT(24) };
void scb_reset(struct chip *chip);
void set_pending(struct chip *chip, unsigned number, bool pending);
void raise_fault(struct chip *chip, uint32_t cfsr, uint32_t pc, const char *cause);
unsigned exception_due(const struct chip *chip, bool heed_primask);
void exception_take(struct chip *chip);
void exception_return(struct chip *chip, uint32_t exc_return);
void check_not_parked(struct chip *chip);

/* Register files. `offset` is a multiple of 4 from the peripheral's base. */
typedef uint32_t register_read(struct chip *chip, uint32_t offset);
typedef void register_write(struct chip *chip, uint32_t offset, uint32_t value);
register_read rcc_read, pwr_read, flash_read, usart_read, gpio_read, rng_read, watchdog_read,
    dwt_read, systick_read, scb_read;
register_write rcc_write, pwr_write, flash_write, usart_write, gpio_write, rng_write,
    watchdog_write, dwt_write, systick_write, scb_write;
void set_demcr(struct chip *chip, uint32_t value);

#endif
