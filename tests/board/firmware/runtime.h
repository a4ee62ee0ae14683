/* The least that a test program needs. It shares nothing with the HAL, so that the board is
 * checked against the reference manual and not against its own user. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stdint.h>

#define REG(address) (*(volatile uint32_t *)(address))
#define BIT(n) (1U << (n))
#define IN_SRAM __attribute__((section(".in_sram"), noinline, long_call))

#define RCC_CR REG(0x40023800)
#define RCC_PLLCFGR REG(0x40023804)
#define RCC_CFGR REG(0x40023808)
#define RCC_AHB1ENR REG(0x40023830)
#define RCC_AHB2ENR REG(0x40023834)
#define RCC_APB1ENR REG(0x40023840)
#define RCC_CSR REG(0x40023874)
#define PWR_CR REG(0x40007000)
#define FLASH_ACR REG(0x40023C00)
#define FLASH_KEYR REG(0x40023C04)
#define FLASH_SR REG(0x40023C0C)
#define FLASH_CR REG(0x40023C10)
#define GPIOA_MODER REG(0x40020000)
#define GPIOA_AFRL REG(0x40020020)
#define USART_SR REG(0x40004400)
#define USART_DR REG(0x40004404)
#define USART_BRR REG(0x40004408)
#define USART_CR1 REG(0x4000440C)
#define RNG_CR REG(0x50060800)
#define RNG_SR REG(0x50060804)
#define RNG_DR REG(0x50060808)
#define IWDG_KR REG(0x40003000)
#define IWDG_PR REG(0x40003004)
#define IWDG_RLR REG(0x40003008)
#define IWDG_SR REG(0x4000300C)
#define DWT_CTRL REG(0xE0001000)
#define CYCCNT REG(0xE0001004)
#define SYST_CSR REG(0xE000E010)
#define SYST_RVR REG(0xE000E014)
#define SYST_CVR REG(0xE000E018)
#define VTOR REG(0xE000ED08)
#define AIRCR REG(0xE000ED0C)
#define SHCSR REG(0xE000ED24)
#define CFSR REG(0xE000ED28)
#define CPACR REG(0xE000ED88)
#define DEMCR REG(0xE000EDFC)

#define SECTOR_5 0x08020000U
#define PLL_24_MHZ 0x24433008U
#define PLL_168_MHZ 0x27405408U

extern volatile uint32_t ticks; /* counted by the default SysTick handler */

void program(void); /* the test */
void on_systick(void);
void on_usart(void);
void on_fault(const uint32_t *frame); /* by default sends IPSR, CFSR and the stacked pc */

void enable(volatile uint32_t *gate, unsigned bit);
void start_pll(uint32_t pllcfgr);
void clock_24(void);
void clock_168(void);
void start_uart(uint32_t brr); /* 417 is 38400 baud at the reset clock */
void start_cyccnt(void);
void start_systick(uint32_t period);
void start_fpu(void);
void start_rng(void);
void start_watchdog(uint32_t prescaler, uint32_t reload);
void put(uint8_t byte);
uint8_t get(void);
void send(uint32_t word); /* little-endian */
void drain(void);
void unlock(void);
uint32_t erase(unsigned sector); /* these two return FLASH_SR, and clear it */
uint32_t store(uint32_t address, uint32_t word);

#endif
