/* The memory map. Unicorn asks on_translate for each page, so that ordinary accesses need no hook
 * and keep its fast path. */
#include "chip.h"
#include <stdio.h>

#define PAGE_BYTES 1024U
#define PERIPHERALS 0x40000000U
#define PERIPHERALS_BYTES 0x20000000U
#define PRIVATE_BUS 0xE0000000U
#define PRIVATE_BUS_BYTES 0x100000U
#define FLASH_WINDOW 0x60000000U /* where only translations lead: the flash, behind callbacks */
#define NOWHERE 0x70000000U      /* and where they lead if there is no memory */
#define CFSR 0xE000ED28U

struct peripheral {
    const char *name;
    uint32_t base, size;
    uint32_t gate; /* 0 if it is always clocked */
    unsigned gate_bit;
    register_read *read;
    register_write *write;
    uint32_t origin; /* what offsets count from, if not the base */
};

#define GPIO(letter, port)                                                                         \
    {                                                                                              \
        "GPIO" letter, 0x40020000 + 0x400 * (port), 0x400, AHB1ENR, (port), gpio_read, gpio_write, \
            0x40020000                                                                             \
    }

static const struct peripheral peripherals[] = {
    {"USART2", 0x40004400, 0x400, APB1ENR, USART2_GATE, usart_read, usart_write, 0},
    {"DWT", 0xE0001000, 0x1000, 0, 0, dwt_read, dwt_write, 0},
    {"FLASH", 0x40023C00, 0x400, 0, 0, flash_read, flash_write, 0},
    {"SysTick", 0xE000E010, 0x10, 0, 0, systick_read, systick_write, 0},
    {"SCB", 0xE000E000, 0x1000, 0, 0, scb_read, scb_write, 0},
    {"RNG", 0x50060800, 0x400, AHB2ENR, RNG_GATE, rng_read, rng_write, 0},
    {"IWDG", 0x40003000, 0x400, 0, 0, watchdog_read, watchdog_write, 0},
    {"RCC", 0x40023800, 0x400, 0, 0, rcc_read, rcc_write, 0},
    {"PWR", 0x40007000, 0x400, APB1ENR, 28, pwr_read, pwr_write, 0},
    GPIO("A", 0),
    GPIO("B", 1),
    GPIO("C", 2),
    GPIO("D", 3),
    GPIO("E", 4),
};

static bool within(uint32_t address, uint32_t size, uint32_t base, uint32_t bytes)
{
    return size <= bytes && address - base <= bytes - size;
}

/* The bytes of that range, or null unless it lies within one memory. */
uint8_t *bus_memory(const struct chip *chip, uint32_t address, uint32_t size)
{
    if (within(address & ~FLASH_BASE, size, 0, FLASH_BYTES)) {
        return chip->rom + (address & ~FLASH_BASE);
    }
    if (within(address, size, SRAM_BASE, SRAM_BYTES)) {
        return chip->sram + (address - SRAM_BASE);
    }
    return within(address, size, CCM_BASE, CCM_BYTES) ? chip->ccm + (address - CCM_BASE) : NULL;
}

/* The peripheral that is ready to answer at `address`, or null. */
static const struct peripheral *select_peripheral(struct chip *chip, uint32_t address)
{
    if (chip->status.cycles >= chip->deadline) {
        advance(chip);
    }
    if (chip->state == OFF || chip->reset_request) {
        return NULL;
    }
    for (size_t i = 0; i < sizeof peripherals / sizeof *peripherals; i++) {
        const struct peripheral *p = &peripherals[i];
        if (address - p->base >= p->size) {
            continue;
        }
        if (p->gate && !rcc_enabled(chip, p->gate, p->gate_bit)) {
            refuse(chip, "%s is used while its clock is off", p->name);
            return NULL;
        }
        if (p->gate && p->gate == chip->rcc.fresh_gate &&
            (chip->rcc.fresh_bits & BIT(p->gate_bit)) &&
            chip->rcc.fresh_cycle == chip->status.cycles) {
            refuse(chip, "%s is used before its clock has started: read the enable register back",
                   p->name);
        }
        return p;
    }
    refuse(chip, "the register at 0x%08x is not modelled", address);
    return NULL;
}

static uint32_t offset_in(const struct peripheral *p, uint32_t address)
{
    return (address & ~3U) - (p->origin ? p->origin : p->base);
}

static uint32_t read_register(struct chip *chip, uint32_t address)
{
    const struct peripheral *p = select_peripheral(chip, address);
    uint32_t value = p ? p->read(chip, offset_in(p, address)) >> 8 * (address & 3) : 0;
    schedule(chip);
    return value;
}

static void write_register(struct chip *chip, uint32_t address, unsigned size, uint32_t value)
{
    const struct peripheral *p = select_peripheral(chip, address);
    if (!p) {
        return;
    }
    bool halfword_registers = p->write == usart_write || p->write == watchdog_write;
    if (size < 4 && p->write == scb_write) {
        unsigned shift = 8 * (address & 3);
        uint32_t others = (address & ~3U) == CFSR ? 0 : scb_read(chip, offset_in(p, address));
        value = value << shift | (others & ~((BIT(8 * size) - 1) << shift));
    } else if (size < 4 && ((address & 3) || !halfword_registers)) {
        refuse(chip, "a %u-byte write to the %s register at 0x%08x is not modelled", size, p->name,
               address);
        return;
    }
    if (p->write != watchdog_write) {
        chip->poll.address = 0;
    }
    p->write(chip, offset_in(p, address), value);
    schedule(chip);
}

static uint64_t on_peripheral_read(uc_engine *uc, uint64_t offset, unsigned size, void *chip)
{
    (void)uc;
    (void)size;
    return read_register(chip, PERIPHERALS + offset);
}

static void on_peripheral_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                                void *chip)
{
    (void)uc;
    write_register(chip, PERIPHERALS + offset, size, value);
}

static uint64_t on_private_read(uc_engine *uc, uint64_t offset, unsigned size, void *chip)
{
    (void)uc;
    (void)size;
    return read_register(chip, PRIVATE_BUS + offset);
}

static void on_private_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                             void *chip)
{
    (void)uc;
    write_register(chip, PRIVATE_BUS + offset, size, value);
}

static uint64_t on_flash_read(uc_engine *uc, uint64_t offset, unsigned size, void *chip)
{
    (void)uc;
    return flash_load(chip, offset, size);
}

static void on_flash_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                           void *chip)
{
    (void)uc;
    flash_store(chip, offset, size, value);
    schedule(chip);
}

static void translate_flash(struct chip *chip, uint32_t offset, uc_mem_type type,
                            uc_tlb_entry *entry)
{
    if (type == UC_MEM_WRITE || (type == UC_MEM_READ && chip->reads_watched)) {
        entry->paddr = FLASH_WINDOW + offset;
        entry->perms = UC_PROT_READ | UC_PROT_WRITE;
        return;
    }
    entry->paddr = FLASH_BASE + offset;
    entry->perms = chip->reads_watched ? 0 : UC_PROT_READ;
    if (type == UC_MEM_FETCH) {
        chip->code_sectors |= BIT(sector_at(offset));
    }
    if (chip->code_sectors & BIT(sector_at(offset))) {
        entry->perms |= UC_PROT_EXEC;
    }
}

/* Stores to executable pages are slow, so a page becomes one only when code runs from it. */
static void translate_sram(struct chip *chip, uint32_t offset, uc_mem_type type,
                           uc_tlb_entry *entry)
{
    if (type == UC_MEM_FETCH) {
        chip->code_in_sram[offset / PAGE_BYTES] = chip->any_code_in_sram = true;
        flash_route_reads(chip);
    }
    if (chip->code_in_sram[offset / PAGE_BYTES]) {
        entry->perms = UC_PROT_ALL;
    }
}

static bool on_translate(uc_engine *uc, uint64_t page, uc_mem_type type, uc_tlb_entry *entry,
                         void *user)
{
    struct chip *chip = user;
    if (type != UC_MEM_FETCH) {
        pipeline_clear_it_state(uc);
    }
    entry->paddr = page;
    entry->perms = UC_PROT_READ | UC_PROT_WRITE;
    if (within(page & ~FLASH_BASE, 1, 0, FLASH_BYTES)) {
        translate_flash(chip, page & ~FLASH_BASE, type, entry);
        return true;
    }
    if (within(page, 1, SRAM_BASE, SRAM_BYTES)) {
        translate_sram(chip, page - SRAM_BASE, type, entry);
        return true;
    }
    if (type != UC_MEM_FETCH) {
        if (within(page, 1, CCM_BASE, CCM_BYTES)) {
            if (!rcc_enabled(chip, AHB1ENR, CCM_GATE)) {
                refuse(chip, "CCM is used while its clock is off");
            }
            return true;
        }
        if (within(page, 1, PERIPHERALS, PERIPHERALS_BYTES) ||
            within(page, 1, PRIVATE_BUS, PRIVATE_BUS_BYTES)) {
            return true;
        }
        if (within(page, 1, 0x22000000, 32 * SRAM_BYTES) || within(page, 1, 0x1FFF0000, 0xC400)) {
            refuse(chip, "bit-banding and system memory are not modelled");
        }
    }
    chip->fetch_missed = type == UC_MEM_FETCH;
    chip->missing_page = page;
    entry->paddr = NOWHERE;
    return !chip->fetch_missed;
}

/* Unlike on_translate, this learns the exact address. */
static bool on_nowhere(uc_engine *uc, uc_mem_type type, uint64_t address, int size, int64_t value,
                       void *user)
{
    (void)value;
    struct chip *chip = user;
    char cause[MESSAGE_BYTES / 2];
    if (!chip->exceptions.fault) {
        chip->exceptions.bfar = chip->missing_page + (address - NOWHERE);
        snprintf(cause, sizeof cause, "a %s at 0x%08x, where there is no memory,",
                 type == UC_MEM_READ_UNMAPPED ? "read" : "write", chip->exceptions.bfar);
        raise_fault(chip, PRECISERR | BFARVALID, pipeline_access(uc, 0, size).pc, cause);
    }
    chip->remap = chip->stopped = true;
    return false;
}

bool bus_attach(struct chip *chip)
{
    uc_engine *uc = chip->uc;
    uc_hook hook = 0;
    return !uc_mem_map_ptr(uc, FLASH_BASE, FLASH_BYTES, UC_PROT_READ | UC_PROT_EXEC, chip->rom) &&
           !uc_mem_map_ptr(uc, SRAM_BASE, SRAM_BYTES, UC_PROT_ALL, chip->sram) &&
           !uc_mem_map_ptr(uc, CCM_BASE, CCM_BYTES, UC_PROT_READ | UC_PROT_WRITE, chip->ccm) &&
           !uc_mmio_map(uc, FLASH_WINDOW, FLASH_BYTES, on_flash_read, chip, on_flash_write, chip) &&
           !uc_mmio_map(uc, PERIPHERALS, PERIPHERALS_BYTES, on_peripheral_read, chip,
                        on_peripheral_write, chip) &&
           !uc_mmio_map(uc, PRIVATE_BUS, PRIVATE_BUS_BYTES, on_private_read, chip, on_private_write,
                        chip) &&
           !uc_hook_add(uc, &hook, UC_HOOK_MEM_READ_UNMAPPED | UC_HOOK_MEM_WRITE_UNMAPPED,
                        on_nowhere, chip, NOWHERE, NOWHERE + PAGE_BYTES - 1) &&
           !uc_ctl_tlb_mode(uc, UC_TLB_VIRTUAL) &&
           !uc_hook_add(uc, &hook, UC_HOOK_TLB_FILL, on_translate, chip, 1, 0);
}
