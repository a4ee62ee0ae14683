#include "runtime.h"

#define WEAK __attribute__((weak))

extern uint32_t data_source[], data_start[], data_end[], bss_end[];
volatile uint32_t ticks;

void reset(void)
{
    const uint32_t *from = data_source;
    for (volatile uint32_t *to = data_start; to < bss_end; to++) {
        *to = to < data_end ? *from++ : 0;
    }
    program();
    for (;;) {
    }
}

WEAK void on_systick(void)
{
    ticks++;
}

WEAK void on_usart(void)
{
}

WEAK void on_fault(const uint32_t *frame)
{
    uint32_t ipsr = 0;
    __asm__ volatile("mrs %0, ipsr" : "=r"(ipsr));
    start_uart(417);
    send(ipsr);
    send(CFSR);
    send(frame[6]);
    for (;;) {
    }
}

__attribute__((naked)) static void fault(void)
{
    __asm__("mov r0, sp\n b on_fault");
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))0x20020000, reset, fault, fault, fault, fault, fault, [15] = on_systick,
    [16 + 38] = on_usart};

void enable(volatile uint32_t *gate, unsigned bit)
{
    *gate |= BIT(bit);
    (void)*gate;
}

void start_pll(uint32_t pllcfgr)
{
    RCC_CR |= BIT(16);
    while (!(RCC_CR & BIT(17))) {
    }
    RCC_PLLCFGR = pllcfgr;
    RCC_CR |= BIT(24);
    while (!(RCC_CR & BIT(25))) {
    }
}

void clock_24(void)
{
    start_pll(PLL_24_MHZ);
    FLASH_ACR = 0x700;
    RCC_CFGR = 0x1002;
}

void clock_168(void)
{
    enable(&RCC_APB1ENR, 28);
    PWR_CR |= BIT(14);
    start_pll(PLL_168_MHZ);
    FLASH_ACR = 0x705;
    RCC_CFGR = 0x9402;
}

void start_uart(uint32_t brr)
{
    enable(&RCC_AHB1ENR, 0);
    enable(&RCC_APB1ENR, 17);
    GPIOA_MODER |= 0xA0;
    GPIOA_AFRL |= 0x7700;
    USART_BRR = brr;
    USART_CR1 = 0x200C;
}

void start_cyccnt(void)
{
    DEMCR |= BIT(24);
    CYCCNT = 0;
    DWT_CTRL |= 1;
}

void start_systick(uint32_t period)
{
    SYST_RVR = period - 1;
    SYST_CVR = 0;
    SYST_CSR = 7;
}

void start_fpu(void)
{
    CPACR |= 0x00F00000;
    __asm__ volatile("dsb\n isb");
}

void start_rng(void)
{
    enable(&RCC_AHB2ENR, 6);
    RNG_CR = BIT(2);
}

void start_watchdog(uint32_t prescaler, uint32_t reload)
{
    IWDG_KR = 0xCCCC;
    IWDG_KR = 0x5555;
    IWDG_PR = prescaler;
    IWDG_RLR = reload;
    while (IWDG_SR) {
    }
    IWDG_KR = 0xAAAA;
}

void put(uint8_t byte)
{
    while (!(USART_SR & BIT(7))) {
    }
    USART_DR = byte;
}

uint8_t get(void)
{
    while (!(USART_SR & BIT(5))) {
    }
    return USART_DR;
}

void send(uint32_t word)
{
    for (int i = 0; i < 4; i++) {
        put(word >> 8 * i);
    }
}

void drain(void)
{
    while (!(USART_SR & BIT(6))) {
    }
}

void unlock(void)
{
    FLASH_KEYR = 0x45670123;
    FLASH_KEYR = 0xCDEF89AB;
}

static uint32_t finish(void)
{
    while (FLASH_SR & BIT(16)) {
    }
    uint32_t flags = FLASH_SR;
    FLASH_SR = flags;
    FLASH_CR = 0;
    return flags;
}

uint32_t erase(unsigned sector)
{
    FLASH_CR = 0x202 | sector << 3;
    FLASH_CR |= BIT(16);
    return finish();
}

uint32_t store(uint32_t address, uint32_t word)
{
    FLASH_CR = 0x201;
    REG(address) = word;
    return finish();
}
