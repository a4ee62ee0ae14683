/* The driver on the host, over a flash that aborts on any breach of the cbm4_storage contract.
 * The whole flash travels with each request and each reply. */
#include "driver.h"
#include <assert.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POWER_CUT 1 /* as a reply's status */

enum fault { NONE, PROTECTED, ABORTED, SILENT, CUT, UNREADABLE };

/* An operation is an erase or the write of a unit; for UNREADABLE, a read. */
static struct {
    uint32_t block_bytes, blocks, fault, countdown, operations, erases;
} flash;
static uint8_t *cells;
static jmp_buf power;

static bool is_due(bool reading)
{
    bool counted = flash.fault != NONE && (flash.fault == UNREADABLE) == reading;
    return counted && flash.countdown-- == 0;
}

static uint32_t noise(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

/* Moves `length` cells to `target`, or to blank if that is null. */
static int operate(uint8_t *at, const uint8_t *target, size_t length)
{
    const enum fault fault = is_due(false) ? flash.fault : NONE;
    const uint32_t rarity = 1U << noise() % (target ? 4 : 9);
    const bool nearly_complete = fault == NONE || noise() % 2;
    flash.operations++;
    for (size_t i = 0; i < length && fault != PROTECTED; i++) {
        if (fault != NONE && noise() % rarity == 0) {
            at[i] = (uint8_t)(noise() | (target ? target[i] : 0));
        } else if (nearly_complete) {
            at[i] = target ? target[i] : 0xFF;
        }
    }
    if (fault == CUT) {
        longjmp(power, 1);
    }
    return fault == PROTECTED || fault == ABORTED;
}

static int mock_read(void *context, size_t offset, uint8_t *out, size_t length)
{
    (void)context;
    if (is_due(true)) {
        return 1;
    }
    memcpy(out, cells + offset, length);
    return 0;
}

static int mock_write(void *context, size_t offset, const uint8_t *data, size_t length)
{
    (void)context;
    assert(offset % CBM4_STORAGE_UNIT == 0 && length % CBM4_STORAGE_UNIT == 0);
    for (size_t i = 0; i < length; i++) {
        assert(cells[offset + i] == 0xFF);
    }
    for (size_t at = 0; at < length; at += CBM4_STORAGE_UNIT) {
        if (operate(cells + offset + at, data + at, CBM4_STORAGE_UNIT) != 0) {
            return 1;
        }
    }
    return 0;
}

static int mock_erase(void *context, size_t block)
{
    (void)context;
    flash.erases++;
    return operate(cells + block * flash.block_bytes, NULL, flash.block_bytes);
}

int main(void)
{
    static cbm4_storage storage = {mock_read, mock_write, mock_erase, NULL, 0, 0};
    static struct request request;
    static struct reply reply;
    while (fread(&request, sizeof request, 1, stdin) && fread(&flash, sizeof flash, 1, stdin)) {
        storage.block_bytes = flash.block_bytes;
        storage.blocks = flash.blocks;
        const size_t size = storage.block_bytes * storage.blocks;
        cells = malloc(size);
        if (!cells || fread(cells, 1, size, stdin) != size) {
            abort();
        }
        if (setjmp(power) == 0) {
            serve(&storage, &request, &reply);
        } else {
            reply.status = POWER_CUT;
        }
        fwrite(&reply, sizeof reply, 1, stdout);
        fwrite(&flash, sizeof flash, 1, stdout);
        fwrite(cells, 1, size, stdout);
        fflush(stdout);
        free(cells);
    }
    return 0;
}
