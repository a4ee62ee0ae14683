/* Ports A to E. Only the pins of USART2 and of the debugger lead anywhere. */
#include "chip.h"
#include <string.h>

/* Indices of registers. */
enum { MODER, OTYPER, OSPEEDR, PUPDR, IDR, ODR, BSRR, LCKR, AFRL, AFRH, REGISTERS };

#define PORT_BYTES 0x400
#define MODER_A_RESET 0xA8000000U
#define SWD_MODES 0x3C000000U
#define ALTERNATE 2
#define AF_USART2 7

void gpio_reset(struct chip *chip)
{
    memset(chip->gpio, 0, sizeof chip->gpio);
    chip->gpio[0][MODER] = MODER_A_RESET;
    chip->gpio[0][PUPDR] = 0x64000000;
    chip->gpio[1][MODER] = 0x280;
    chip->gpio[1][OSPEEDR] = 0xC0;
    chip->gpio[1][PUPDR] = 0x100;
}

bool gpio_serves_usart2(const struct chip *chip, unsigned pin)
{
    const uint32_t *port = chip->gpio[0];
    return (port[MODER] >> 2 * pin & 3) == ALTERNATE && (port[AFRL] >> 4 * pin & 15) == AF_USART2;
}

uint32_t gpio_read(struct chip *chip, uint32_t offset)
{
    unsigned index = offset % PORT_BYTES / 4;
    if (index >= REGISTERS) {
        refuse_register(chip, "GPIO", offset);
        return 0;
    }
    return chip->gpio[offset / PORT_BYTES][index == IDR ? ODR : index];
}

void gpio_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    uint32_t *port = chip->gpio[offset / PORT_BYTES];
    unsigned index = offset % PORT_BYTES / 4;
    if (index >= REGISTERS || index == LCKR) {
        refuse_register(chip, "GPIO", offset);
    } else if (offset == 0 && ((value ^ MODER_A_RESET) & SWD_MODES)) {
        refuse(chip, "GPIOA_MODER takes PA13 or PA14 from the debugger");
    } else if (index == BSRR) {
        port[ODR] = (port[ODR] & ~(value >> 16)) | (value & 0xFFFF);
    } else {
        port[index] = value;
    }
}
