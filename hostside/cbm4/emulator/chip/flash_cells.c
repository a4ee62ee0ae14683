/* The flash array: its sectors, and what a whole or a broken operation leaves in it. */
#include "chip.h"
#include <string.h>

#define SMALL_SECTOR 0x4000U
#define LARGE_SECTOR 0x20000U

unsigned sector_at(uint32_t offset)
{
    return offset < 4 * SMALL_SECTOR ? offset / SMALL_SECTOR : 4 + offset / LARGE_SECTOR;
}

/* Also of the sector past the last. */
uint32_t sector_start(unsigned sector)
{
    return sector <= 4 ? sector * SMALL_SECTOR : (sector - 4) * LARGE_SECTOR;
}

static void begin_change(struct chip *chip, uint32_t offset, uint32_t size, bool erasing)
{
    chip->flash.offset = offset;
    chip->flash.size = size;
    chip->flash.erasing = erasing;
    memcpy(chip->undo, chip->rom + offset, size);
    for (unsigned sector = sector_at(offset); sector <= sector_at(offset + size - 1); sector++) {
        chip->retranslate |= (chip->code_sectors & BIT(sector)) != 0;
    }
}

void cells_erase(struct chip *chip, unsigned first_sector, unsigned count)
{
    uint32_t start = sector_start(first_sector);
    begin_change(chip, start, sector_start(first_sector + count) - start, true);
    memset(chip->rom + start, 0xFF, chip->flash.size);
}

void cells_program(struct chip *chip, uint32_t offset, unsigned size, uint32_t value)
{
    begin_change(chip, offset, size, false);
    for (unsigned i = 0; i < size; i++) {
        chip->rom[offset + i] &= value >> 8 * i;
    }
}

void cells_restore(struct chip *chip)
{
    memcpy(chip->rom + chip->flash.offset, chip->undo, chip->flash.size);
}

/* Leaves the last operation part done. Uniform noise is the easy case for firmware, so the draw
 * also gives results that are nearly untouched and nearly complete. A word only moves towards its
 * new value; an erase may leave any bits. */
void cells_scramble(struct chip *chip)
{
    const struct flash *flash = &chip->flash;
    uint8_t *cells = chip->rom + flash->offset;
    uint64_t draw = next_random(&chip->noise_state);
    bool nearly_complete = draw & 1;
    unsigned rarity = (draw >> 8) % (flash->erasing ? 18 : 3); /* 1 byte in 2^rarity is noisy */
    for (uint32_t i = 0; i < flash->size; i++) {
        uint64_t noise = next_random(&chip->noise_state);
        if ((noise >> 8) % BIT(rarity) == 0) {
            cells[i] = flash->erasing ? noise : cells[i] | (chip->undo[i] & noise);
        } else if (!nearly_complete) {
            cells[i] = chip->undo[i];
        }
    }
}
