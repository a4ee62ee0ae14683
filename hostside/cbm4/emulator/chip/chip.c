/* Power, reset, and the functions that Python calls. */
#include "chip.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY_BYTES (FLASH_BYTES + SRAM_BYTES + CCM_BYTES)
#define HOST_PAGE_BYTES 65536

/* Ends the run at the next block. The first reason is the one reported. */
void refuse(struct chip *chip, const char *format, ...)
{
    if (chip->outcome != RAN) {
        return;
    }
    char reason[MESSAGE_BYTES - 32];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false report of clang-tidy 14
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    snprintf(chip->status.error, MESSAGE_BYTES, "%s (near pc 0x%08x)", reason, chip->pc);
    chip->outcome = REFUSED;
    chip->deadline = 0;
}

void refuse_register(struct chip *chip, const char *peripheral, uint32_t offset)
{
    refuse(chip, "this use of the %s register at offset 0x%x is not modelled", peripheral, offset);
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t x = *state += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

void request_reset(struct chip *chip, uint32_t flag)
{
    chip->reset_request = flag;
    chip->deadline = 0;
}

void cut_power(struct chip *chip)
{
    flash_interrupt(chip);
    chip->settings.cut_time = NEVER;
    chip->state = OFF;
    chip->outcome = POWER_CUT;
    chip->deadline = 0;
}

static void reset(struct chip *chip, uint32_t flags)
{
    flash_interrupt(chip);
    chip->retranslate |= chip->any_code_in_sram;
    chip->any_code_in_sram = false;
    memset(chip->code_in_sram, 0, sizeof chip->code_in_sram);
    memset(&chip->pipeline, 0, sizeof chip->pipeline);
    memset(&chip->poll, 0, sizeof chip->poll);
    rcc_reset(chip, flags | PIN_RESET);
    flash_reset(chip);
    gpio_reset(chip);
    scb_reset(chip);
    usart_reset(chip);
    rng_reset(chip);
    watchdog_reset(chip);
    counters_reset(chip);
    chip->status.fault[0] = '\0';
    chip->reset_request = 0;
    chip->remap = true;
    chip->state = BOOTING;
}

/* Also throws away the bytes that are on their way in either direction. */
void chip_restart(struct chip *chip, bool power_cycle)
{
    power_cycle |= chip->state == OFF;
    if (power_cycle) {
        for (size_t at = 0; at < SRAM_BYTES + CCM_BYTES; at += sizeof(uint64_t)) {
            uint64_t noise = next_random(&chip->noise_state);
            memcpy(chip->sram + at, &noise, sizeof noise);
        }
        chip->rcc.csr = 0;
    }
    chip->line.input_at = chip->line.input_size = chip->line.output_size = 0;
    chip->line.arrival = NEVER;
    reset(chip, power_cycle ? POWER_RESET : 0);
}

void chip_close(struct chip *chip)
{
    if (chip->reset_context) {
        uc_context_free(chip->reset_context);
    }
    if (chip->uc) {
        uc_close(chip->uc);
    }
    blocks_forget(chip->blocks, BLOCK_SLOTS);
    free(chip->line.input);
    free(chip->rom);
    free(chip);
}

/* Returns null if memory is short. Unless `seeded`, the RNG draws from the operating system. */
struct chip *chip_open(const struct settings *settings, bool seeded, uint64_t seed)
{
    struct chip *chip = calloc(1, sizeof *chip);
    void *memory = NULL;
    if (!chip || posix_memalign(&memory, HOST_PAGE_BYTES, MEMORY_BYTES) != 0) {
        free(chip);
        return NULL;
    }
    chip->rom = memset(memory, 0xFF, FLASH_BYTES);
    chip->sram = chip->rom + FLASH_BYTES;
    chip->ccm = chip->sram + SRAM_BYTES;
    chip->settings = *settings;
    chip->seeded = seeded;
    chip->rng_state = next_random(&seed);
    chip->noise_state = next_random(&seed);
    chip->status.hclk = 1;
    chip->flash.done = NEVER;
    if (!cpu_open(chip)) {
        chip_close(chip);
        return NULL;
    }
    chip_restart(chip, true);
    return chip;
}

/* Runs until the moment `until`, until `wanted` bytes wait for the host, or until `stop_byte`
 * comes, which may be -1. */
enum outcome chip_run(struct chip *chip, double until, size_t wanted, int stop_byte)
{
    chip->until = until;
    chip->line.wanted = wanted < OUTPUT_BYTES / 2 ? wanted : OUTPUT_BYTES / 2;
    chip->line.stop_byte = stop_byte;
    chip->yield = false;
    chip->outcome = chip->state == OFF ? POWER_CUT : RAN;
    while (chip->outcome == RAN && !chip->yield) {
        if (chip->reset_request) {
            chip->status.resets++;
            reset(chip, chip->reset_request);
        }
        cpu_run(chip);
    }
    return chip->outcome;
}

/* Returns false if memory is short. */
bool chip_send(struct chip *chip, const uint8_t *data, size_t size)
{
    struct line *line = &chip->line;
    if (line->input_at == line->input_size) {
        line->input_at = line->input_size = 0;
    }
    uint8_t *input = realloc(line->input, line->input_size + size + 1);
    if (!input) {
        return false;
    }
    memcpy(input + line->input_size, data, size);
    line->input = input;
    line->input_size += size;
    if (size && line->arrival == NEVER) {
        line->arrival = now(chip) + 10.0 / chip->settings.baud;
    }
    return true;
}

/* Moves the bytes that have come to `out`, which has room for OUTPUT_BYTES. */
size_t chip_receive(struct chip *chip, uint8_t *out)
{
    size_t size = chip->line.output_size;
    memcpy(out, chip->line.output, size);
    chip->line.output_size = 0;
    return size;
}

/* Replaces all of the flash, as from outside the chip. */
void chip_load(struct chip *chip, const uint8_t *contents)
{
    flash_interrupt(chip);
    for (unsigned sector = 0; sector < SECTORS; sector++) {
        uint32_t start = sector_start(sector);
        if (chip->code_sectors & BIT(sector)) {
            size_t size = sector_start(sector + 1) - start;
            chip->retranslate |= memcmp(chip->rom + start, contents + start, size) != 0;
        }
    }
    memcpy(chip->rom, contents, FLASH_BYTES);
}
