/* Scratch storage in the caller's RAM. The public header declares ram_storage itself. */
#ifndef CBM4_MCELIECE_RAM_STORAGE_H
#define CBM4_MCELIECE_RAM_STORAGE_H

#include "cbm4.h"
#include "cbm4_config.h"

/* Whether this storage is that of ram_storage, which does not wear out. */
#define storage_is_ram CBM4_NAME(storage_is_ram)
int storage_is_ram(const cbm4_storage *storage);

#endif
