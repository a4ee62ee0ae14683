/* The flash controller: its registers, its rules and its times. */
#include "chip.h"
#include <string.h>

enum { ACR = 0x00, KEYR = 0x04, SR = 0x0C, CR = 0x10, OPTCR = 0x14 };
enum { PRFTEN = BIT(8), ICEN = BIT(9), DCEN = BIT(10), ICRST = BIT(11), DCRST = BIT(12) };
enum { EOP = BIT(0), OPERR = BIT(1), WRPERR = BIT(4), PGPERR = BIT(6), PGSERR = BIT(7) };
enum { BSY = BIT(16) };
enum { PG = BIT(0), SER = BIT(1), MER = BIT(2), STRT = BIT(16), EOPIE = BIT(24), ERRIE = BIT(25) };

#define LOCK BIT(31)
#define KEY1 0x45670123U
#define KEY2 0xCDEF89ABU
#define OPTCR_FACTORY 0x0FFFAAEDU
#define ENDURANCE 10000

/* Reads take the slow way through flash_load only while there is something to count or check. */
void flash_route_reads(struct chip *chip)
{
    chip->wait_states = chip->settings.exact_cycles && chip->art.wait_states;
    bool watched = chip->wait_states || chip->any_code_in_sram || chip->flash.stale_sectors;
    if (watched != chip->reads_watched) {
        chip->reads_watched = watched;
        chip->remap = true;
        chip->deadline = 0;
    }
}

static void apply_acr(struct chip *chip, uint32_t value)
{
    struct flash *flash = &chip->flash;
    flash->acr = value;
    chip->art.wait_states = value & 7;
    chip->art.prefetch = value & PRFTEN;
    chip->art.instruction_cache = value & ICEN;
    chip->art.data_cache = value & DCEN;
    if (value & ICRST) {
        accelerator_reset_instructions(&chip->art);
    }
    if (value & DCRST) {
        accelerator_reset_data(&chip->art);
        flash->data_cached = false;
        flash->stale_sectors = 0;
    }
    flash->data_cached |= chip->art.data_cache;
    flash_route_reads(chip);
}

void flash_reset(struct chip *chip)
{
    chip->flash = (struct flash){.cr = LOCK, .done = NEVER};
    apply_acr(chip, ICRST | DCRST);
    apply_acr(chip, 0);
}

static void flag_error(struct chip *chip, uint32_t flag)
{
    chip->flash.sr |= flag | (chip->flash.cr & ERRIE ? OPERR : 0);
}

static void end_operation(struct chip *chip, double moment)
{
    chip->status.flash_seconds += moment - chip->flash.started;
    chip->flash.done = NEVER;
    chip->flash.cr &= ~STRT;
}

void flash_finish(struct chip *chip)
{
    struct flash *flash = &chip->flash;
    end_operation(chip, flash->done);
    if (flash->fault == FLASH_PROTECTED) {
        flag_error(chip, WRPERR);
    } else if (flash->fault == FLASH_ABORTED) {
        flag_error(chip, PGSERR);
    } else if (flash->cr & EOPIE) {
        flash->sr |= EOP;
    }
}

/* A reset or a loss of power. */
void flash_interrupt(struct chip *chip)
{
    if (flash_busy(chip)) {
        cells_scramble(chip);
        end_operation(chip, now(chip));
    }
}

/* The cells have already changed; injected faults take that back, wholly or in part. */
static void begin_operation(struct chip *chip, double typical_seconds, double worst_seconds)
{
    struct flash *flash = &chip->flash;
    uint64_t number = chip->status.flash_operations++;
    flash->fault = number == chip->settings.failing_operation ? chip->settings.flash_fault : 0;
    flash->started = now(chip);
    flash->done = flash->started + (chip->settings.worst_case ? worst_seconds : typical_seconds);
    if (flash->fault == FLASH_PROTECTED) {
        cells_restore(chip);
        flash->done = flash->started;
    } else if (flash->fault != FLASH_SOUND) {
        cells_scramble(chip);
    }
    if (number == chip->settings.cut_operation) {
        cut_power(chip);
    }
}

static unsigned program_size(const struct flash *flash)
{
    return 1U << (flash->cr >> 8 & 3);
}

static void start_erase(struct chip *chip)
{
    static const double typical[SECTORS] = {0.25, 0.25, 0.25, 0.25, 0.55, 1, 1, 1, 1, 1, 1, 1};
    struct flash *flash = &chip->flash;
    bool mass = flash->cr & MER;
    unsigned first = mass ? 0 : flash->cr >> 3 & 31;
    unsigned count = mass ? SECTORS : 1;
    if (!(flash->cr & (SER | MER)) || (flash->cr & PG) || first >= SECTORS) {
        refuse(chip, "STRT is set with FLASH_CR 0x%08x, which names no erase", flash->cr);
        flash->cr &= ~STRT;
        return;
    }
    for (unsigned sector = first; sector < first + count; sector++) {
        if (++chip->status.erase_counts[sector] > ENDURANCE) {
            refuse(chip, "sector %u is worn out by more than %u erases", sector, ENDURANCE);
        }
        flash->stale_sectors |= flash->data_cached ? BIT(sector) : 0;
    }
    flash_route_reads(chip);
    cells_erase(chip, first, count);
    double seconds = (mass ? 8 : typical[first]) * (program_size(flash) < 4 ? 2 : 1);
    begin_operation(chip, seconds, 2 * seconds);
}

static void write_cr(struct chip *chip, uint32_t value)
{
    struct flash *flash = &chip->flash;
    wait_for_flash(chip);
    if (chip->state == OFF || chip->reset_request) {
        return;
    }
    if (flash->cr & LOCK) {
        if (value & ~flash->cr) {
            refuse(chip, "FLASH_CR is written while it is locked");
        }
        return;
    }
    flash->cr = value;
    if (program_size(flash) == 8) {
        refuse(chip, "PSIZE 3 needs a programming supply that the board lacks");
    } else if (value & STRT) {
        start_erase(chip);
    }
}

static void write_key(struct chip *chip, uint32_t value)
{
    struct flash *flash = &chip->flash;
    if ((flash->cr & LOCK) && flash->keys == WANTS_KEY1 && value == KEY1) {
        flash->keys = WANTS_KEY2;
    } else if (flash->keys == WANTS_KEY2 && value == KEY2) {
        flash->keys = WANTS_KEY1;
        flash->cr &= ~LOCK;
    } else {
        refuse(chip, "a wrong key sequence has locked FLASH_CR until the next reset");
        raise_fault(chip, IMPRECISERR, chip->pc, "a wrong flash key sequence");
        flash->keys = JAMMED;
        flash->cr |= LOCK;
    }
}

static void write_acr(struct chip *chip, uint32_t value)
{
    uint32_t enabled = (chip->flash.acr | value) & (ICEN | DCEN);
    if (value & enabled << 2) {
        refuse(chip, "a flash cache is reset while it is enabled");
        value &= ~(enabled << 2);
    }
    apply_acr(chip, value);
    rcc_check_limits(chip);
}

uint32_t flash_read(struct chip *chip, uint32_t offset)
{
    switch (offset) {
    case ACR:
        return chip->flash.acr;
    case SR:
        if (flash_busy(chip)) {
            note_poll(chip, FLASH_BASE, BSY, true);
        }
        return chip->flash.sr | (flash_busy(chip) ? BSY : 0);
    case CR:
        return chip->flash.cr;
    case OPTCR:
        return OPTCR_FACTORY;
    default:
        refuse_register(chip, "FLASH", offset);
        return 0;
    }
}

void flash_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (offset == ACR) {
        write_acr(chip, value);
    } else if (offset == KEYR) {
        write_key(chip, value);
    } else if (offset == SR) {
        chip->flash.sr &= ~value;
    } else if (offset == CR) {
        write_cr(chip, value);
    } else {
        refuse_register(chip, "FLASH", offset);
    }
}

uint32_t flash_load(struct chip *chip, uint32_t offset, unsigned size)
{
    uint32_t value = 0;
    if (flash_busy(chip)) {
        wait_for_flash(chip);
    }
    if (chip->art.data_cache && (chip->flash.stale_sectors & BIT(sector_at(offset)))) {
        refuse(chip, "sector %u is read through a data cache that was not reset after its erase",
               sector_at(offset));
    }
    if (chip->wait_states) {
        chip->status.cycles += accelerator_read(&chip->art, offset);
    }
    memcpy(&value, chip->rom + offset, size);
    return value;
}

void flash_store(struct chip *chip, uint32_t offset, unsigned size, uint32_t value)
{
    uint32_t address = FLASH_BASE + offset;
    uint32_t old = 0;
    wait_for_flash(chip);
    if (chip->state == OFF || chip->reset_request) {
        return;
    }
    if ((chip->flash.cr & (PG | SER | MER | LOCK)) != PG) {
        flag_error(chip, PGSERR);
        refuse(chip, "a store to flash at 0x%08x outside programming mode (PGSERR)", address);
        return;
    }
    if (size != program_size(&chip->flash)) {
        flag_error(chip, PGPERR);
        refuse(chip, "a store to flash at 0x%08x is unaligned or not as wide as PSIZE (PGPERR)",
               address);
        return;
    }
    memcpy(&old, chip->rom + offset, size);
    if (value & ~old) {
        refuse(chip, "flash at 0x%08x is programmed without an erase: a 0 cannot become 1",
               address);
    }
    cells_program(chip, offset, size, value);
    begin_operation(chip, 16e-6, 100e-6);
}
