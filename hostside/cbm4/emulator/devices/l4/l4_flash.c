#include "l4_flash.h"
#include "../../cortex_m4/events.h"
#include "../../cortex_m4/exceptions.h"
#include "../../cortex_m4/memory.h"
#include "../stm32/flash_interface.h"
#include <string.h>

enum { ACR = 0x00, KEYR = 0x08, SR = 0x10, CR = 0x14, ECCR = 0x18, OPTR = 0x20 };
enum { PROGERR = BIT(3), PGAERR = BIT(5), SIZERR = BIT(6), ERRORS = 0xC3FA, PEMPTY = BIT(17) };
enum { PER = BIT(1), MER1 = BIT(2), PNB = 0xFF << 3, BKER = BIT(11), MER2 = BIT(15) };
enum { OPTLOCK = BIT(30), MODES = PG | PER | MER1 | MER2 };
enum { ECC_BANK_2 = BIT(21), ECCIE = BIT(24), DBANK = BIT(22) };

#define ECCD BIT(31)
#define OPTR_FACTORY 0xFFEFF8AAU
#define UNIT_BYTES 8
#define BANK_PAGES 256
#define BANK_BYTES 0x100000U
#define BLANK UINT64_MAX

/* What a unit's bytes do not show. One that is not blank has been written, whatever this says. */
enum unit { AS_IT_LOOKS, WRITTEN, TORN };

struct l4_flash {
    struct flash flash;
    uint32_t eccr;
    bool half_written; /* the first word of a unit waits for the second */
    uint32_t first_offset, first_word;

    /* These outlast a loss of power. */
    bool one_bank;
    uint32_t torn_count;
    uint8_t units[2 * BANK_BYTES / UNIT_BYTES];
};

static uint64_t unit_at(const uint8_t *bytes)
{
    uint64_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static void set_unit(struct l4_flash *l4, uint32_t offset, enum unit state)
{
    uint8_t *unit = &l4->units[offset / UNIT_BYTES];
    l4->torn_count += (state == TORN) - (*unit == TORN);
    *unit = state;
}

/* Some wrong patterns pass the ECC, and its own bits may be all that was reached, or all that was
 * not: so a unit that looks blank or whole can be torn, and one that looks torn can read quietly.
 */
static bool is_torn(struct machine *machine, bool erasing, uint64_t before, uint64_t after)
{
    if (!erasing || (after != before && after != BLANK)) {
        return noise(machine) % 4 != 0;
    }
    return before != BLANK && noise(machine) % 64 == 0;
}

static void changed(struct device *self, bool broken)
{
    struct l4_flash *l4 = self->state;
    const struct change *change = &l4->flash.change;
    const struct memory_map *map = self->machine->map;
    for (uint32_t at = 0; at < change->size; at += UNIT_BYTES) {
        enum unit state = change->erasing || broken ? AS_IT_LOOKS : WRITTEN;
        if (broken && is_torn(self->machine, change->erasing, unit_at(map->overwritten + at),
                              unit_at(map->bytes + change->offset + at))) {
            state = TORN;
        }
        set_unit(l4, change->offset + at, state);
    }
    flash_route_reads(self);
}

/* The core runs on while the other bank is busy, so it may read either. */
static bool checks_reads(const struct device *self)
{
    const struct l4_flash *l4 = self->state;
    return l4->torn_count || (l4->flash.cr & MODES);
}

static void reset(struct device *self)
{
    static const struct flash_model model = {
        &l4_accelerator, .acr = ICEN | DCEN, .cr = LOCK | OPTLOCK,        .latency = 15,
        .banks = 2,      .changed = changed, .checks_reads = checks_reads};
    struct l4_flash *l4 = self->state;
    l4->eccr = 0;
    l4->half_written = false;
    flash_reset(self, &model);
}

static bool may_begin(struct device *self)
{
    const struct l4_flash *l4 = self->state;
    if (l4->one_bank) {
        refuse(self->machine, "erasing and programming with DBANK clear are not modelled");
    } else if (l4->flash.sr & ERRORS) {
        refuse(self->machine, "a flash operation begins with errors left in FLASH_SR (PGSERR)");
        flash_flag_error(self, PGSERR);
    } else {
        return true;
    }
    return false;
}

static void start_erase(struct device *self)
{
    struct flash *flash = self->state;
    uint32_t mode = flash->cr & MODES;
    unsigned first = mode == MER2 ? BANK_PAGES : 0;
    unsigned count = mode == (MER1 | MER2) ? 2 * BANK_PAGES : BANK_PAGES;
    if (mode == PER) {
        first = (flash->cr & (BKER | PNB)) >> 3;
        count = 1;
    } else if (!mode || (mode & (PG | PER))) {
        refuse(self->machine, "STRT is set with FLASH_CR 0x%08x, which names no erase", flash->cr);
        count = 0;
    }
    if (count && may_begin(self)) {
        flash_erase(self, first, count, 22e-3, 25e-3);
    } else {
        flash->cr &= ~STRT;
    }
}

static void write_cr(struct device *self, uint32_t value)
{
    struct l4_flash *l4 = self->state;
    if (!flash_may_write_cr(self, value)) {
        return;
    }
    if (value & ~(MODES | PNB | BKER | STRT | EOPIE | ERRIE | OPTLOCK | LOCK)) {
        refuse_register(self, CR);
        return;
    }
    if (l4->half_written) {
        refuse(self->machine, "FLASH_CR is written after only half of a unit of 8 bytes");
        l4->half_written = false;
    }
    l4->flash.cr = value | OPTLOCK;
    flash_route_reads(self);
    if (value & STRT) {
        start_erase(self);
    }
}

static uint32_t read_register(struct device *self, uint32_t offset)
{
    const struct l4_flash *l4 = self->state;
    switch (offset) {
    case ACR:
        return l4->flash.acr;
    case SR:
        return flash_read_sr(self);
    case CR:
        return l4->flash.cr;
    case ECCR:
        return l4->eccr;
    case OPTR:
        return OPTR_FACTORY & ~(l4->one_bank ? DBANK : 0);
    default:
        refuse_register(self, offset);
        return 0;
    }
}

static void write_register(struct device *self, uint32_t offset, uint32_t value)
{
    struct l4_flash *l4 = self->state;
    if (offset == ACR) {
        flash_write_acr(self, value);
    } else if (offset == KEYR) {
        flash_write_key(self, value);
    } else if (offset == SR && (value & PEMPTY)) {
        refuse(self->machine, "a write to FLASH_SR toggles PEMPTY, which decides what starts next");
    } else if (offset == SR) {
        l4->flash.sr &= ~value;
    } else if (offset == CR) {
        write_cr(self, value);
    } else if (offset == ECCR) {
        l4->eccr = (l4->eccr & ~(ECCIE | (value & ECCD))) | (value & ECCIE);
    } else {
        refuse_register(self, offset);
    }
}

static uint32_t load(struct device *self, uint32_t offset, unsigned size)
{
    struct l4_flash *l4 = self->state;
    struct machine *machine = self->machine;
    if (flash_busy(machine) && machine->art.data_cache && !flash_stalls(self, offset)) {
        refuse(machine, "one flash bank is read through the data cache while the other is busy, "
                        "which corrupts the cache: turn it off");
    }
    uint32_t value = flash_load(self, offset, size);
    if (l4->units[offset / UNIT_BYTES] == TORN && !(l4->eccr & ECCD)) {
        l4->eccr = (l4->eccr & ECCIE) | ECCD | (offset >= BANK_BYTES ? ECC_BANK_2 : 0) |
                   offset % BANK_BYTES / UNIT_BYTES * UNIT_BYTES;
        raise_nmi(machine, "a read of a torn unit of flash");
    }
    return value;
}

static void program_unit(struct device *self, uint32_t offset, uint64_t value)
{
    const struct l4_flash *l4 = self->state;
    const struct memory_map *map = self->machine->map;
    if (l4->units[offset / UNIT_BYTES] != AS_IT_LOOKS || unit_at(map->bytes + offset) != BLANK) {
        flash_flag_error(self, PROGERR);
        refuse(self->machine,
               "the flash unit at 0x%08x is programmed twice without an erase (PROGERR)",
               flash_memory(map)->range.base + offset);
        return;
    }
    flash_note_stale(self, sector_at(map, offset));
    flash_program(self, offset, UNIT_BYTES, value, 82e-6, 91e-6);
}

static void store(struct device *self, uint32_t offset, unsigned size, uint32_t value)
{
    struct l4_flash *l4 = self->state;
    struct machine *machine = self->machine;
    uint32_t address = flash_memory(machine->map)->range.base + offset;
    bool second = l4->half_written;
    wait_for_flash(machine);
    if (going_down(machine)) {
        return;
    }
    l4->half_written = false;
    if ((l4->flash.cr & (MODES | LOCK)) != PG) {
        flash_flag_error(self, PGSERR);
        refuse(machine, "a store to flash at 0x%08x outside programming mode (PGSERR)", address);
    } else if (size != sizeof value) {
        flash_flag_error(self, SIZERR);
        refuse(machine, "a store to flash at 0x%08x is not a whole word (SIZERR)", address);
    } else if (second ? offset != l4->first_offset + sizeof value : offset % UNIT_BYTES != 0) {
        flash_flag_error(self, PGAERR);
        refuse(machine, "a store to flash at 0x%08x is out of turn in its unit (PGAERR)", address);
    } else if (second) {
        program_unit(self, l4->first_offset, (uint64_t)value << 32 | l4->first_word);
    } else if (may_begin(self)) {
        l4->half_written = true;
        l4->first_offset = offset;
        l4->first_word = value;
    }
}

void l4_flash_renew(struct machine *machine, uint32_t offset, uint32_t size)
{
    for (uint32_t at = offset; at < offset + size; at += UNIT_BYTES) {
        set_unit(machine->flash->state, at, AS_IT_LOOKS);
    }
    flash_route_reads(machine->flash);
}

void l4_flash_tear(struct machine *machine, uint32_t offset)
{
    set_unit(machine->flash->state, offset, TORN);
    flash_route_reads(machine->flash);
}

uint32_t l4_flash_torn_units(const struct machine *machine, uint32_t offset, uint32_t size)
{
    const struct l4_flash *l4 = machine->flash->state;
    uint32_t count = 0;
    for (uint32_t unit = offset / UNIT_BYTES; size && unit * UNIT_BYTES < offset + size; unit++) {
        count += l4->units[unit] == TORN;
    }
    return count;
}

void l4_flash_clear_dbank(struct machine *machine)
{
    struct l4_flash *l4 = machine->flash->state;
    l4->one_bank = true;
}

static const struct flash_controller controller = {
    .load = load, .store = store, .stalls = flash_stalls};

const struct device_type l4_flash_type = {
    .state_bytes = sizeof(struct l4_flash),
    .reset = reset,
    .read = read_register,
    .write = write_register,
    .event = flash_finish,
    .check_reset = flash_check_reset,
    .cut_short = flash_cut_short,
    .flash = &controller,
};
