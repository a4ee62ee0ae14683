#include "ram_storage.h"

#include "wipe.h"
#include <string.h>
#include CBM4_PUBLIC_HEADER

static int ram_read(void *context, size_t offset, uint8_t *out, size_t length)
{
    memcpy(out, (const uint8_t *)context + offset, length);
    return 0;
}

static int ram_write(void *context, size_t offset, const uint8_t *data, size_t length)
{
    memcpy((uint8_t *)context + offset, data, length);
    return 0;
}

static int ram_erase(void *context, size_t block)
{
    (void)block;
    wipe(context, MCE_SCRATCH_BYTES); /* the compiler may drop the memset, but not this */
    memset(context, 0xFF, MCE_SCRATCH_BYTES);
    return 0;
}

cbm4_storage CBM4_NAME(ram_storage)(uint8_t *memory)
{
    cbm4_storage storage = {ram_read, ram_write, ram_erase, NULL, MCE_SCRATCH_BYTES, 1};
    storage.context = memory;
    return storage;
}

int storage_is_ram(const cbm4_storage *storage)
{
    return storage->erase == ram_erase;
}
