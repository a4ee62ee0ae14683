/* A small flash that aborts on any breach of the cbm4_storage contract. */
#ifndef STRICT_FLASH_H
#define STRICT_FLASH_H

#include "cbm4.h"

#define FLASH_BLOCKS 6
#define FLASH_BYTES (FLASH_BLOCKS * FLASH_BLOCK_BYTES)
#ifndef FLASH_BLOCK_BYTES
#define FLASH_BLOCK_BYTES 128
#endif

extern uint8_t flash_cells[FLASH_BYTES];
extern const cbm4_storage strict_flash;

/* Makes it hold `content`, and be blank after that. */
void flash_load(const uint8_t *content, size_t length);

#endif
