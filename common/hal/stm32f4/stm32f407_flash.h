/* Flash sectors 5 to 11 of an STM32F405 or F407 with 1 MB, as a cbm4_storage of 7 blocks.
 *
 * This file is the whole driver and needs only cbm4.h: copy it, and call stm32f407_flash(). The
 * firmware must keep out of the sectors that it erases or writes, and the supply must be 2.7 to
 * 3.6 V. Every write and erase is read back, since the controller does not flag all failures.
 * While it works, the core stalls on any read of flash, interrupt handlers included: up to 100 us
 * for a word and 2 s for a block. Calls must not interrupt each other. */
#ifndef CBM4_STM32F407_FLASH_H
#define CBM4_STM32F407_FLASH_H

#include "cbm4.h"
#include <string.h>

#define STM32F407_FLASH_START 0x08020000u
#define STM32F407_FLASH_FIRST_SECTOR 5u
#define STM32F407_FLASH_BLOCK_BYTES 0x20000u
#define STM32F407_FLASH_BLOCKS 7u

#define F407_ACR (*(volatile uint32_t *)0x40023C00)
#define F407_KEYR (*(volatile uint32_t *)0x40023C04)
#define F407_SR (*(volatile uint32_t *)0x40023C0C)
#define F407_CR (*(volatile uint32_t *)0x40023C10)

#define F407_ACR_ICEN 0x200u
#define F407_ACR_DCEN 0x400u
#define F407_SR_ERRORS 0xF2u
#define F407_SR_BSY 0x10000u
#define F407_CR_PG 0x1u
#define F407_CR_SER 0x2u
#define F407_CR_SNB(sector) ((uint32_t)(sector) << 3)
#define F407_CR_BY_WORDS 0x200u
#define F407_CR_STRT 0x10000u
#define F407_CR_LOCK 0x80000000u

/* Outlasts the longest erase at 168 MHz, even for code that runs from RAM and is not stalled. */
#define F407_POLL_LIMIT 0x10000000u

static inline int f407_in_range(size_t offset, size_t length)
{
    const size_t size = STM32F407_FLASH_BLOCKS * STM32F407_FLASH_BLOCK_BYTES;
    return offset <= size && length <= size - offset;
}

/* Waits until the controller is idle. Returns its error flags, or BSY if it never was. */
static inline uint32_t f407_wait(void)
{
    uint32_t status = F407_SR_BSY;
    __asm__ volatile("dsb" ::: "memory");
    for (uint32_t polls = 0; (status & F407_SR_BSY) && polls < F407_POLL_LIMIT; polls++) {
        status = F407_SR;
    }
    return status & (F407_SR_BSY | F407_SR_ERRORS);
}

static inline int f407_unlock(uint32_t operation)
{
    if (f407_wait() & F407_SR_BSY) {
        return -1;
    }
    if (F407_CR & F407_CR_LOCK) {
        F407_KEYR = 0x45670123u;
        F407_KEYR = 0xCDEF89ABu;
    }
    if (F407_CR & F407_CR_LOCK) {
        return -1;
    }
    F407_SR = F407_SR_ERRORS; /* a debugger may have left some set */
    F407_CR = F407_CR_BY_WORDS | operation;
    return 0;
}

/* Also empties `caches`, so that what is read next comes from the cells. */
static inline void f407_lock(uint32_t caches)
{
    const uint32_t access = F407_ACR;
    const uint32_t resets = caches << 2;
    F407_CR = F407_CR_LOCK;
    F407_ACR = access & ~caches;
    F407_ACR = (access & ~caches) | resets;
    F407_ACR = access & ~caches;
    F407_ACR = access;
}

static inline uint32_t f407_word(const uint8_t *data)
{
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

static inline int f407_read(void *context, size_t offset, uint8_t *out, size_t length)
{
    (void)context;
    if (!f407_in_range(offset, length)) {
        return -1;
    }
    memcpy(out, (const uint8_t *)(STM32F407_FLASH_START + offset), length);
    return 0;
}

static inline int f407_write(void *context, size_t offset, const uint8_t *data, size_t length)
{
    (void)context;
    if (!f407_in_range(offset, length) || (offset | length) % 4 != 0 ||
        f407_unlock(F407_CR_PG) != 0) {
        return -1;
    }
    volatile uint32_t *cells = (volatile uint32_t *)(STM32F407_FLASH_START + offset);
    uint32_t failed = 0;
    for (size_t i = 0; i < length / 4 && !failed; i++) {
        cells[i] = f407_word(data + 4 * i);
        failed = f407_wait();
    }
    f407_lock(F407_ACR_DCEN);
    for (size_t i = 0; i < length / 4; i++) {
        failed |= cells[i] ^ f407_word(data + 4 * i);
    }
    return failed ? -1 : 0;
}

static inline int f407_erase(void *context, size_t block)
{
    (void)context;
    if (block >= STM32F407_FLASH_BLOCKS ||
        f407_unlock(F407_CR_SER | F407_CR_SNB(STM32F407_FLASH_FIRST_SECTOR + block)) != 0) {
        return -1;
    }
    F407_CR |= F407_CR_STRT;
    uint32_t failed = f407_wait();
    f407_lock(F407_ACR_ICEN | F407_ACR_DCEN);
    const volatile uint32_t *cells =
        (const volatile uint32_t *)(STM32F407_FLASH_START + block * STM32F407_FLASH_BLOCK_BYTES);
    for (size_t i = 0; i < STM32F407_FLASH_BLOCK_BYTES / 4; i++) {
        failed |= ~cells[i];
    }
    return failed ? -1 : 0;
}

/* Offset 0 can also be read in place, at STM32F407_FLASH_START. */
static inline cbm4_storage stm32f407_flash(void)
{
    const cbm4_storage storage = {
        f407_read,
        f407_write,
        f407_erase,
        NULL,
        STM32F407_FLASH_BLOCK_BYTES,
        STM32F407_FLASH_BLOCKS,
    };
    return storage;
}

#endif
