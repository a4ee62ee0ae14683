/* The independent watchdog. */
#include "chip.h"

enum { KR = 0x00, PR = 0x04, RLR = 0x08, SR = 0x0C };
enum { START = 0xCCCC, UNLOCK = 0x5555, FEED = 0xAAAA };

#define UPDATE_TICKS 5 /* of the LSI, until a new PR or RLR holds */

void watchdog_reset(struct chip *chip)
{
    chip->watchdog = (struct watchdog){.reload.value = 0xFFF, .expiry = NEVER, .period = NEVER};
}

static double lsi_hz(const struct chip *chip)
{
    return chip->settings.worst_case ? 47000 : 32000;
}

static bool settling(const struct chip *chip, const struct delayed *setting)
{
    return now(chip) < setting->settled;
}

static uint32_t in_force(const struct chip *chip, const struct delayed *setting)
{
    return settling(chip, setting) ? setting->old : setting->value;
}

static void feed(struct chip *chip)
{
    struct watchdog *dog = &chip->watchdog;
    uint32_t prescaler = in_force(chip, &dog->prescaler);
    uint32_t ticks = (in_force(chip, &dog->reload) + 1) * (4U << (prescaler < 6 ? prescaler : 6));
    dog->period = ticks / lsi_hz(chip);
    dog->expiry = now(chip) + dog->period;
}

static void update(struct chip *chip, struct delayed *setting, uint32_t value)
{
    if (!chip->watchdog.unlocked) {
        refuse(chip, "IWDG_PR or IWDG_RLR is written without the key 0x5555");
    } else if (settling(chip, setting)) {
        refuse(chip, "IWDG_PR or IWDG_RLR is written while its last update is under way");
    } else {
        *setting = (struct delayed){setting->value, value, now(chip) + UPDATE_TICKS / lsi_hz(chip)};
    }
}

uint32_t watchdog_read(struct chip *chip, uint32_t offset)
{
    const struct watchdog *dog = &chip->watchdog;
    switch (offset) {
    case PR:
        return in_force(chip, &dog->prescaler);
    case RLR:
        return in_force(chip, &dog->reload);
    case SR:
        return settling(chip, &dog->prescaler) | settling(chip, &dog->reload) << 1;
    default:
        refuse_register(chip, "IWDG", offset);
        return 0;
    }
}

void watchdog_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    struct watchdog *dog = &chip->watchdog;
    if (offset == KR) {
        dog->unlocked = value == UNLOCK;
        if (value == (dog->expiry == NEVER ? START : FEED)) {
            feed(chip);
            note_feed(chip);
        }
    } else if (offset == PR) {
        update(chip, &dog->prescaler, value & 7);
    } else if (offset == RLR) {
        update(chip, &dog->reload, value & 0xFFF);
    } else {
        refuse_register(chip, "IWDG", offset);
    }
}
