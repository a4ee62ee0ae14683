/* Encodings are those of the ARMv7-M manual, chapters A5 and A6; `h` and `l` are the halfwords. */
#include "transfer.h"
#include "thumb.h"

#define SP 13
#define PC 15

static const struct transfer none = {0};

static struct transfer at(unsigned base, uint32_t offset, unsigned size)
{
    return (struct transfer){offset, base, NO_REGISTER, 0, size, false};
}

static struct transfer indexed(unsigned base, unsigned index, unsigned shift, unsigned size)
{
    return (struct transfer){0, base, index, shift, size, false};
}

static struct transfer aligned(unsigned base, uint32_t offset, unsigned size)
{
    return (struct transfer){offset, base, NO_REGISTER, 0, size, true};
}

static uint32_t up_or_down(bool up, uint32_t offset)
{
    return up ? offset : 0 - offset;
}

static struct transfer decode_narrow(unsigned h)
{
    static const uint8_t size_by_register[] = {4, 2, 1, 1, 4, 2, 1, 2};
    static const uint8_t size_by_immediate[] = {4, 1, 2};
    const unsigned base = h >> 3 & 7;
    if ((h & 0xF800) == 0x4800) {
        return at(PC, 4 * (h & 0xFF), 4);
    }
    if ((h & 0xF000) == 0x5000) {
        return indexed(base, h >> 6 & 7, 0, size_by_register[h >> 9 & 7]);
    }
    if (h >= 0x6000 && h < 0x9000) {
        unsigned size = size_by_immediate[(h >> 12) - 6];
        return at(base, size * (h >> 6 & 31), size);
    }
    if ((h & 0xF000) == 0x9000) {
        return at(SP, 4 * (h & 0xFF), 4);
    }
    if ((h & 0xF600) == 0xB400) { /* pop, push */
        return aligned(SP, h & 0x800 ? 0 : -4 * __builtin_popcount(h & 0x1FF), 4);
    }
    return (h & 0xF000) == 0xC000 ? aligned(h >> 8 & 7, 0, 4) : none; /* ldm, stm */
}

static struct transfer decode_single(unsigned h, unsigned l)
{
    const unsigned base = h & 15;
    const unsigned size = 1U << (h >> 5 & 3);
    if (l >> 12 == PC && size < 4) { /* preload hints */
        return none;
    }
    if (base == PC || (h & 0x80)) {
        return at(base, up_or_down(h & 0x80, l & 0xFFF), size);
    }
    if (l & 0x800) {
        return at(base, l & 0x400 ? up_or_down(l & 0x200, l & 0xFF) : 0, size);
    }
    return indexed(base, l & 15, l >> 4 & 3, size);
}

/* ldrd, strd and the FPU's transfers, whose offset applies before or after. */
static struct transfer decode_words(unsigned h, unsigned l)
{
    return aligned(h & 15, h & 0x100 ? up_or_down(h & 0x80, 4 * (l & 0xFF)) : 0, 4);
}

static struct transfer decode_exclusive_or_table(unsigned h, unsigned l)
{
    const unsigned halfword = l >> 4 & 1;
    if (!(h & 0x80)) {
        return aligned(h & 15, 4 * (l & 0xFF), 4);
    }
    return l & 0x40 ? aligned(h & 15, 0, 1U << halfword)
                    : indexed(h & 15, l & 15, halfword, 1U << halfword);
}

static struct transfer decode_wide(unsigned h, unsigned l)
{
    if ((h & 0xFE40) == 0xE800) { /* ldm, stm */
        return aligned(h & 15, h & 0x100 ? -4 * __builtin_popcount(l) : 0, 4);
    }
    if ((h & 0xFE40) == 0xE840) {
        return h & 0x120 ? decode_words(h, l) : decode_exclusive_or_table(h, l);
    }
    if ((h & 0xFE00) == 0xF800) {
        return decode_single(h, l);
    }
    return (h & 0xFE00) == 0xEC00 && (h & 0x1A0) ? decode_words(h, l) : none;
}

struct transfer transfer_decode(const uint16_t *code, uint32_t pc)
{
    struct transfer t =
        thumb_is_wide(code[0]) ? decode_wide(code[0], code[1]) : decode_narrow(code[0]);
    if (t.base == PC) { /* rounded down for a literal, but not for a table branch */
        t.offset += t.index == NO_REGISTER ? (pc + 4) & ~3U : pc + 4;
    }
    return t;
}
