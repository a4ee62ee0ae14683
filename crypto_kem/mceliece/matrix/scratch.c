#include "scratch.h"

#include "ct.h"
#include "env.h"
#include "ram_storage.h"

#define BLANK_CHECK_WORDS 32
#define BYTES_PER_REPORT 0x10000

int scratch_read(const scratch_log *log, size_t offset, void *out, size_t length)
{
    const cbm4_storage *storage = log->storage;
    return storage->read(storage->context, offset, out, length) ? CBM4_ERROR_STORAGE : CBM4_OK;
}

int scratch_append(scratch_log *log, const void *data, size_t length)
{
    const cbm4_storage *storage = log->storage;
    const size_t offset = log->length;
    log->length += length; /* a write that fails may still have left something */
    return storage->write(storage->context, offset, data, length) ? CBM4_ERROR_STORAGE : CBM4_OK;
}

static int erase(const scratch_log *log, size_t block)
{
    const cbm4_storage *storage = log->storage;
    return storage->erase(storage->context, block) ? CBM4_ERROR_STORAGE : CBM4_OK;
}

static int erase_unless_blank(const scratch_log *log, size_t block)
{
    const size_t block_bytes = log->storage->block_bytes;
    uint32_t words[BLANK_CHECK_WORDS];
    uint32_t all = ~0U;
    for (size_t done = 0; done < block_bytes; done += sizeof words) {
        const size_t length = CBM4_MIN(sizeof words, block_bytes - done);
        if (done % BYTES_PER_REPORT == 0) {
            CBM4_TRY(env_progress(log->env));
        }
        CBM4_TRY(scratch_read(log, block * block_bytes + done, words, length));
        for (size_t i = 0; i < length / 4; i++) {
            all &= words[i];
        }
    }
    /* Public: whether the block had been written at all. */
    if (!ct_declassify(ct_mask_nonzero(~all))) {
        return CBM4_OK;
    }
    CBM4_TRY(env_report(log->env, CBM4_EVENT_ERASE));
    return erase(log, block);
}

int scratch_open(scratch_log *log)
{
    const cbm4_storage *storage = log->storage;
    log->length = 0;
    if (!storage || (uint64_t)storage->blocks * storage->block_bytes < MCE_SCRATCH_BYTES) {
        return CBM4_ERROR_NO_ROOM;
    }
    if (storage_is_ram(storage)) {
        return CBM4_OK;
    }
    for (size_t block = 0; block * storage->block_bytes < MCE_SCRATCH_BYTES; block++) {
        CBM4_TRY(erase_unless_blank(log, block));
    }
    return CBM4_OK;
}

int scratch_clear(scratch_log *log)
{
    int status = CBM4_OK;
    for (size_t block = 0; log->length > 0; block++) {
        if (env_report(log->env, CBM4_EVENT_ERASE) != CBM4_OK && status == CBM4_OK) {
            status = CBM4_ERROR_CANCELLED;
        }
        if (erase(log, block) != CBM4_OK) {
            status = CBM4_ERROR_STORAGE;
        }
        log->length -= CBM4_MIN(log->length, log->storage->block_bytes);
    }
    return status;
}
