#include "strict_flash.h"
#include <assert.h>
#include <string.h>

uint8_t flash_cells[FLASH_BYTES];

static int read_cells(void *context, size_t offset, uint8_t *out, size_t length)
{
    (void)context;
    assert(offset <= FLASH_BYTES && length <= FLASH_BYTES - offset);
    memcpy(out, flash_cells + offset, length);
    return 0;
}

static int write_cells(void *context, size_t offset, const uint8_t *data, size_t length)
{
    (void)context;
    assert(offset <= FLASH_BYTES && length <= FLASH_BYTES - offset);
    assert(offset % CBM4_STORAGE_UNIT == 0 && length % CBM4_STORAGE_UNIT == 0);
    for (size_t i = 0; i < length; i++) {
        assert(flash_cells[offset + i] == 0xFF);
        flash_cells[offset + i] = data[i];
    }
    return 0;
}

static int erase_block(void *context, size_t block)
{
    (void)context;
    assert(block < FLASH_BLOCKS);
    memset(flash_cells + block * FLASH_BLOCK_BYTES, 0xFF, FLASH_BLOCK_BYTES);
    return 0;
}

const cbm4_storage strict_flash = {read_cells, write_cells,       erase_block,
                                   NULL,       FLASH_BLOCK_BYTES, FLASH_BLOCKS};

void flash_load(const uint8_t *content, size_t length)
{
    memset(flash_cells, 0xFF, FLASH_BYTES);
    memcpy(flash_cells, content, length < FLASH_BYTES ? length : FLASH_BYTES);
}
