/* The registers of the system control space, SysTick's apart. */
#include "chip.h"
#include <string.h>

enum { ISER = 0x100, ICER = 0x180, ISPR = 0x200, ICPR = 0x280, IABR = 0x300, IPR = 0x400 };
enum { CPUID = 0xD00, ICSR = 0xD04, VTOR = 0xD08, AIRCR = 0xD0C, SCR = 0xD10, CCR = 0xD14 };
enum { SHPR = 0xD18, SHCSR = 0xD24, CFSR = 0xD28, HFSR = 0xD2C, MMFAR = 0xD34, BFAR = 0xD38 };
enum { CPACR = 0xD88, DHCSR = 0xDF0, DEMCR = 0xDFC, FPCCR = 0xF34 };
enum { PENDSTCLR = BIT(25), PENDSTSET = BIT(26), PENDSVCLR = BIT(27), PENDSVSET = BIT(28) };
enum { SYSRESETREQ = BIT(2), STKALIGN = BIT(9), SLEEPONEXIT = BIT(1), SLEEPDEEP = BIT(2) };

#define CORTEX_M4_R0P1 0x410FC241U
#define VECTKEY 0x05FAU
#define FPU_FULL_ACCESS 0x00F00000U
#define PRIORITY_BITS 0xF0F0F0F0U
#define FIRST_INTERRUPT 16
#define NVIC_BANK_BYTES 0x80

static void set_cpacr(struct chip *chip, uint32_t value)
{
    chip->exceptions.cpacr = value & FPU_FULL_ACCESS;
    chip->suspect = BLOCK_SPINS | (chip->exceptions.cpacr == FPU_FULL_ACCESS ? 0 : BLOCK_USES_FPU);
}

void scb_reset(struct chip *chip)
{
    chip->exceptions = (struct exceptions){.ccr = STKALIGN, .fpccr = 0xC0000000U};
    memset(chip->exceptions.enabled, true, FIRST_INTERRUPT);
    set_cpacr(chip, 0);
}

/* The four priorities that the register at `offset` holds, or null. */
static uint8_t *priorities(struct chip *chip, uint32_t offset)
{
    if (offset - SHPR < 12) {
        return &chip->exceptions.priority[MEMORY_FAULT + offset - SHPR];
    }
    bool interrupt = offset - IPR <= EXCEPTIONS - FIRST_INTERRUPT - 4;
    return interrupt ? &chip->exceptions.priority[FIRST_INTERRUPT + offset - IPR] : NULL;
}

static uint32_t read_nvic(const struct exceptions *e, uint32_t offset)
{
    const bool *banks[] = {e->enabled, e->enabled, e->pending, e->pending, e->active};
    unsigned first = FIRST_INTERRUPT + offset % NVIC_BANK_BYTES * 8;
    uint32_t value = 0;
    for (unsigned i = 0; i < 32 && first + i < EXCEPTIONS; i++) {
        value |= (uint32_t)banks[(offset - ISER) / NVIC_BANK_BYTES][first + i] << i;
    }
    return value;
}

static void write_nvic(struct chip *chip, uint32_t offset, uint32_t value)
{
    unsigned first = FIRST_INTERRUPT + offset % NVIC_BANK_BYTES * 8;
    for (unsigned i = 0; i < 32 && first + i < EXCEPTIONS; i++) {
        if ((value & BIT(i)) && offset < ISPR) {
            chip->exceptions.enabled[first + i] = offset < ICER;
        } else if (value & BIT(i)) {
            set_pending(chip, first + i, offset < ICPR);
        }
    }
}

/* A register that reads as it was last set, or null. */
static uint32_t *plain_register(struct chip *chip, uint32_t offset)
{
    struct exceptions *e = &chip->exceptions;
    const struct {
        uint32_t offset, *value;
    } table[] = {{VTOR, &e->vtor},
                 {SCR, &e->scr},
                 {CCR, &e->ccr},
                 {SHCSR, &e->shcsr},
                 {CFSR, &e->cfsr},
                 {HFSR, &e->hfsr},
                 {MMFAR, &e->bfar},
                 {BFAR, &e->bfar},
                 {CPACR, &e->cpacr},
                 {FPCCR, &e->fpccr},
                 {DEMCR, &chip->counters.demcr}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (table[i].offset == offset) {
            return table[i].value;
        }
    }
    return NULL;
}

uint32_t scb_read(struct chip *chip, uint32_t offset)
{
    const struct exceptions *e = &chip->exceptions;
    uint32_t value = 0;
    if (offset == ICSR) {
        value = cpu_get(chip, UC_ARM_REG_IPSR) | (e->pending[SYSTICK] ? PENDSTSET : 0) |
                (e->pending[PENDSV] ? PENDSVSET : 0);
    } else if (plain_register(chip, offset)) {
        value = *plain_register(chip, offset);
    } else if (priorities(chip, offset)) {
        memcpy(&value, priorities(chip, offset), sizeof value);
    } else if (offset - ISER < IABR + NVIC_BANK_BYTES - ISER) {
        value = read_nvic(e, offset);
    } else if (offset == CPUID) {
        value = CORTEX_M4_R0P1;
    } else if (offset == AIRCR) {
        value = 0xFA050000U | e->prigroup << 8;
    } else if (offset != DHCSR) {
        refuse_register(chip, "system control", offset);
    }
    return value;
}

static void write_aircr(struct chip *chip, uint32_t value)
{
    if (value >> 16 != VECTKEY) {
        refuse(chip, "AIRCR is written without its key");
        return;
    }
    chip->exceptions.prigroup = value >> 8 & 7;
    if (value & SYSRESETREQ) {
        if (flash_busy(chip)) {
            refuse(chip, "a reset while the flash is busy leaves its contents undefined");
        } else if (chip->usart.sent != NEVER) {
            refuse(chip, "a reset cuts off a byte to the host: wait for TC");
        }
        request_reset(chip, SOFTWARE_RESET);
    }
}

void scb_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (offset == ICSR) {
        if (value & (PENDSTSET | PENDSTCLR)) {
            set_pending(chip, SYSTICK, value & PENDSTSET);
        }
        if (value & (PENDSVSET | PENDSVCLR)) {
            set_pending(chip, PENDSV, value & PENDSVSET);
        }
    } else if (offset == AIRCR) {
        write_aircr(chip, value);
    } else if (offset == CPACR) {
        set_cpacr(chip, value);
    } else if (offset == DEMCR) {
        set_demcr(chip, value);
    } else if (offset == CFSR || offset == HFSR) {
        *plain_register(chip, offset) &= ~value;
    } else if (offset == VTOR && (value % 512 || value >> 28 == 1 || !bus_memory(chip, value, 4))) {
        refuse(chip, "VTOR 0x%08x is not a multiple of 512 in flash or SRAM", value);
    } else if (offset == SCR && (value & (SLEEPONEXIT | SLEEPDEEP))) {
        refuse(chip, "deep sleep and sleep on exit are not modelled");
    } else if (plain_register(chip, offset)) {
        *plain_register(chip, offset) = value;
    } else if (priorities(chip, offset)) {
        value &= PRIORITY_BITS;
        memcpy(priorities(chip, offset), &value, sizeof value);
    } else if (offset - ISER < IABR - ISER) {
        write_nvic(chip, offset, value);
    } else {
        refuse_register(chip, "system control", offset);
    }
}
