/* The board's free flash, with its writes metered. */
#include "compiler.h"
#include "env.h"
#include "meter.h"
#include "shared.h"
#include <string.h>

#define BLOCK HAL_FLASH_BLOCK_BYTES
#define BLOCKS_FOR(bytes) (((bytes) + BLOCK - 1) / BLOCK)

static int area_read(void *context, size_t offset, uint8_t *out, size_t length)
{
    const flash_area *area = context;
    const cbm4_storage flash = hal_flash();
    return flash.read(flash.context, area->first_block * BLOCK + offset, out, length);
}

static int area_write(void *context, size_t offset, const uint8_t *data, size_t length)
{
    const flash_area *area = context;
    meter_pause pause;
    meter_suspend(&pause);
    const cbm4_storage flash = hal_flash();
    hal_watchdog_feed();
    int status = flash.write(flash.context, area->first_block * BLOCK + offset, data, length);
    meter_resume_after_flash(&pause, 0);
    return status;
}

static int area_erase(void *context, size_t block)
{
    const flash_area *area = context;
    meter_pause pause;
    meter_suspend(&pause);
    const cbm4_storage flash = hal_flash();
    hal_watchdog_feed();
    int status = flash.erase(flash.context, area->first_block + block);
    hal_watchdog_feed();
    meter_resume_after_flash(&pause, 1);
    return status;
}

static void place(flash_area *area, size_t first, size_t blocks)
{
    area->storage = (cbm4_storage){area_read, area_write, area_erase, area, BLOCK, blocks};
    area->memory = hal_flash_memory() + first * BLOCK;
    area->first_block = first;
}

int flash_borrow(flash_area *scratch, size_t scratch_bytes, flash_area *pk, size_t pk_bytes)
{
    size_t scratch_blocks = BLOCKS_FOR(scratch_bytes), pk_blocks = BLOCKS_FOR(pk_bytes);
    if (scratch_blocks + pk_blocks > HAL_FLASH_BLOCKS) {
        return CBM4_ERROR_NO_ROOM;
    }
    place(scratch, HAL_FLASH_BLOCKS - scratch_blocks, scratch_blocks);
    place(pk, scratch->first_block - pk_blocks, pk_blocks);
    return CBM4_OK;
}

static int make_blank(const flash_area *area, size_t block)
{
    const uint32_t *words = (const uint32_t *)(area->memory + block * BLOCK);
    for (size_t i = 0; i < BLOCK / sizeof *words; i++) {
        if (words[i] != UINT32_MAX) {
            CBM4_TRY(env_report(&harness_env, CBM4_EVENT_ERASE));
            return area->storage.erase(area->storage.context, block) ? CBM4_ERROR_STORAGE : CBM4_OK;
        }
    }
    return CBM4_OK;
}

/* The buffer's size divides a block's, so no write crosses into a block that is not yet blank. */
static int write_waiting(flash_writer *writer)
{
    const cbm4_storage *storage = &writer->area->storage;
    if (writer->written % BLOCK == 0) {
        CBM4_TRY(make_blank(writer->area, writer->written / BLOCK));
    }
    while (writer->waiting % CBM4_STORAGE_UNIT != 0) {
        writer->buffer[writer->waiting++] = 0xFF;
    }
    if (storage->write(storage->context, writer->written, writer->buffer, writer->waiting) != 0) {
        return CBM4_ERROR_STORAGE;
    }
    writer->written += writer->waiting;
    writer->waiting = 0;
    return CBM4_OK;
}

int flash_append(flash_writer *writer, const uint8_t *data, size_t length)
{
    if (length > writer->remaining) {
        return CBM4_ERROR_LENGTH;
    }
    while (length > 0) {
        size_t step = CBM4_MIN(length, sizeof writer->buffer - writer->waiting);
        memcpy(writer->buffer + writer->waiting, data, step);
        writer->waiting += step;
        writer->remaining -= step;
        data += step;
        length -= step;
        if (writer->waiting == sizeof writer->buffer || writer->remaining == 0) {
            CBM4_TRY(write_waiting(writer));
        }
    }
    return CBM4_OK;
}
