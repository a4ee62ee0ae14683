/* The caller's scratch storage, as a log that is written once and read many times. */
#ifndef CBM4_MCELIECE_SCRATCH_H
#define CBM4_MCELIECE_SCRATCH_H

#include "cbm4.h"
#include "cbm4_config.h"

typedef struct {
    const cbm4_storage *storage;
    const cbm4_env *env;
    size_t length; /* bytes that may have been written */
} scratch_log;

/* Functions return CBM4_OK, CBM4_ERROR_STORAGE, or as they say. */

/* Makes sure that flash under MCE_SCRATCH_BYTES is blank; a power cut may have left secrets. RAM is
 * not examined. Also returns CBM4_ERROR_NO_ROOM and CBM4_ERROR_CANCELLED. */
#define scratch_open CBM4_NAME(scratch_open)
int scratch_open(scratch_log *log);

/* `length` is a multiple of CBM4_STORAGE_UNIT. */
#define scratch_append CBM4_NAME(scratch_append)
int scratch_append(scratch_log *log, const void *data, size_t length);

#define scratch_read CBM4_NAME(scratch_read)
int scratch_read(const scratch_log *log, size_t offset, void *out, size_t length);

/* Erases every block that was written, whatever fails or cancels on the way, and then reports
 * that. Also returns CBM4_ERROR_CANCELLED. */
#define scratch_clear CBM4_NAME(scratch_clear)
int scratch_clear(scratch_log *log);

#endif
