/* USART2, and the serial line between it and the host. */
#include "chip.h"

enum { SR = 0x00, DR = 0x04, BRR = 0x08, CR1 = 0x0C, CR2 = 0x10, CR3 = 0x14 };
enum { ORE = BIT(3), RXNE = BIT(5), TC = BIT(6), TXE = BIT(7) };
enum {
    RE = BIT(2),
    TE = BIT(3),
    PCE = BIT(10),
    NINE_BITS = BIT(12),
    UE = BIT(13),
    OVER8 = BIT(15)
};
enum { ONEBIT = BIT(11), TX_PIN = 2, RX_PIN = 3 };

#define FRAME_BITS 10.0
#define BAUD_TOLERANCE 0.025

void usart_reset(struct chip *chip)
{
    chip->usart = (struct usart){.sr = TXE | TC, .sent = NEVER};
}

/* Each enable bit of CR1 lies where its flag lies in SR. */
bool usart_interrupts(const struct chip *chip)
{
    uint32_t flags = chip->usart.sr | (chip->usart.sr & ORE ? RXNE : 0);
    return flags & chip->usart.cr1 & (RXNE | TC | TXE);
}

static uint32_t divider(const struct usart *usart)
{
    return usart->cr1 & OVER8 ? (usart->brr >> 4) * 8 + (usart->brr & 7) : usart->brr;
}

static double baud(const struct chip *chip)
{
    return (double)chip->rcc.apb1 / divider(&chip->usart);
}

static void lose(struct chip *chip, const char *byte, const char *reason)
{
    chip->status.lost_bytes++;
    if (!chip->settings.lossy_uart) {
        refuse(chip, "a byte %s the host is lost: %s", byte, reason);
    }
}

/* Whether a byte gets through in the direction that `enable` names. */
static bool line_works(struct chip *chip, uint32_t enable)
{
    const struct usart *usart = &chip->usart;
    const char *byte = enable == TE ? "to" : "from";
    if (!(usart->cr1 & UE) || !(usart->cr1 & enable) || !rcc_enabled(chip, APB1ENR, USART2_GATE)) {
        lose(chip, byte, "USART2 is not enabled in that direction");
    } else if (!gpio_serves_usart2(chip, enable == TE ? TX_PIN : RX_PIN)) {
        lose(chip, byte, enable == TE ? "PA2 is not set to AF7" : "PA3 is not set to AF7");
    } else if ((usart->cr1 & (PCE | NINE_BITS)) || usart->cr2) {
        refuse(chip, "USART2 is not set to 8N1, as the host is");
    } else if (usart->brr < 16) {
        refuse(chip, "USART2's BRR is %u, below 16", usart->brr);
    } else if (fabs(baud(chip) / chip->settings.baud - 1) > BAUD_TOLERANCE) {
        refuse(chip, "USART2 runs at %.0f baud, the host at %u", baud(chip), chip->settings.baud);
    } else {
        return true;
    }
    return false;
}

static void start_shifting(struct chip *chip, uint8_t byte, double moment)
{
    chip->usart.shifting = byte;
    chip->usart.sent = moment + FRAME_BITS * divider(&chip->usart) / chip->rcc.apb1;
    chip->usart.sr = (chip->usart.sr | TXE) & ~TC;
}

void usart_sent(struct chip *chip)
{
    struct usart *usart = &chip->usart;
    struct line *line = &chip->line;
    if (line_works(chip, TE) && line->output_size < OUTPUT_BYTES) {
        line->output[line->output_size++] = usart->shifting;
        chip->yield |= line->output_size >= line->wanted || usart->shifting == line->stop_byte;
    }
    if (usart->sr & TXE) {
        usart->sr |= TC;
        usart->sent = NEVER;
    } else {
        start_shifting(chip, usart->waiting, usart->sent);
    }
}

void usart_arrived(struct chip *chip)
{
    struct usart *usart = &chip->usart;
    struct line *line = &chip->line;
    uint8_t byte = line->input[line->input_at++];
    line->arrival += line->input_at < line->input_size ? FRAME_BITS / chip->settings.baud : NEVER;
    if (!line_works(chip, RE)) {
        return;
    }
    if (usart->sr & RXNE) {
        usart->sr |= ORE;
        lose(chip, "from",
             flash_busy(chip) ? "USART2 overran while the flash was busy"
                              : "USART2 overran, as DR was not read in time");
    } else {
        usart->received = byte;
        usart->sr |= RXNE;
    }
}

static void transmit(struct chip *chip, uint8_t byte)
{
    struct usart *usart = &chip->usart;
    chip->exceptions.unreported = false;
    if ((usart->cr1 & (UE | TE)) != (UE | TE)) {
        lose(chip, "to", "USART2 is not enabled in that direction");
    } else if (!(usart->sr & TXE)) {
        refuse(chip, "a byte to the host is lost: DR is written while TXE is clear");
    } else if (usart->sent == NEVER) {
        start_shifting(chip, byte, now(chip));
    } else {
        usart->waiting = byte;
        usart->sr &= ~TXE;
    }
}

uint32_t usart_read(struct chip *chip, uint32_t offset)
{
    struct usart *usart = &chip->usart;
    switch (offset) {
    case SR:
        note_poll(chip, USART2_INTERRUPT, usart->sr,
                  usart->sent != NEVER || chip->line.arrival != NEVER);
        usart->flags_seen = usart->sr;
        return usart->sr;
    case DR:
        usart->sr &= ~(RXNE | (usart->flags_seen & ORE));
        usart->flags_seen = 0;
        chip->poll.address = 0;
        return usart->received;
    case BRR:
        return usart->brr;
    case CR1:
        return usart->cr1;
    case CR2:
        return usart->cr2;
    case CR3:
        return usart->cr3;
    default:
        refuse_register(chip, "USART2", offset);
        return 0;
    }
}

void usart_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    struct usart *usart = &chip->usart;
    value &= 0xFFFF;
    if (offset == SR) {
        usart->sr &= value | ~(RXNE | TC);
    } else if (offset == DR) {
        transmit(chip, value);
    } else if (offset == BRR) {
        if (value != usart->brr && usart->sent != NEVER) {
            refuse(chip, "USART2's rate changes in the middle of a byte: wait for TC");
        }
        usart->brr = value;
    } else if (offset == CR1) {
        usart->cr1 = value;
    } else if (offset == CR2) {
        usart->cr2 = value;
    } else if (offset == CR3 && !(value & ~ONEBIT)) {
        usart->cr3 = value;
    } else {
        refuse_register(chip, "USART2", offset);
    }
}
