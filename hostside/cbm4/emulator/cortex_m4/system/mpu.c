/* After ValidateAddress of the ARMv7-M manual, B3.5. Memory types have no effect on this core. */
#include "mpu.h"
#include "../exceptions.h"

enum { TYPE = 0x0, CTRL = 0x4, RNR = 0x8, RBAR = 0xC, RASR = 0x10, END = 0x2C };
enum { ENABLE = BIT(0), HFNMIENA = BIT(1), PRIVDEFENA = BIT(2) };
enum { VALID = BIT(4), XN = BIT(28), RESERVED_AP = 4 };
enum { NONE = 0, RO = UC_PROT_READ, RW = UC_PROT_READ | UC_PROT_WRITE };

#define GRANULE_BYTES 32U /* the smallest region, and the smallest subregion */
#define RASR_BITS 0x173FFF3FU

static unsigned size_bits(const struct region *region)
{
    return (region->attributes >> 1 & 31) + 1;
}

static unsigned disabled_subregions(const struct region *region)
{
    return region->attributes >> 8 & 0xFF;
}

static unsigned access_permission(const struct region *region)
{
    return region->attributes >> 24 & 7;
}

/* The bits of the base that lie below the size are ignored. */
static bool covers(const struct region *region, uint32_t address)
{
    unsigned bits = size_bits(region);
    return (region->attributes & ENABLE) && (uint64_t)(address ^ region->base) >> bits == 0 &&
           (bits < 8 || !(disabled_subregions(region) & BIT(address >> (bits - 3) & 7)));
}

static unsigned rights_at(const struct mpu *mpu, uint32_t address, bool privileged)
{
    static const uint8_t by_permission[2][8] = {{NONE, NONE, RO, RW, NONE, NONE, RO, RO},
                                                {NONE, RW, RW, RW, NONE, RO, RO, RO}};
    if (on_private_bus(address)) {
        return RW;
    }
    for (int i = MPU_REGIONS - 1; i >= 0; i--) {
        const struct region *region = &mpu->regions[i];
        if (covers(region, address)) {
            unsigned rights = by_permission[privileged][access_permission(region)];
            return rights | (rights && !(region->attributes & XN) ? UC_PROT_EXEC : 0);
        }
    }
    return privileged && (mpu->ctrl & PRIVDEFENA) ? UC_PROT_ALL : NONE;
}

unsigned mpu_rights(const struct machine *machine, uint32_t address, uint32_t size, bool privileged)
{
    unsigned rights = UC_PROT_ALL;
    if (mpu_enabled(machine)) {
        uint32_t first = address & -GRANULE_BYTES;
        for (uint32_t at = 0; at < address - first + size; at += GRANULE_BYTES) {
            rights &= rights_at(machine->mpu, first + at, privileged);
        }
    }
    return rights;
}

bool mpu_allows(const struct machine *machine, uint32_t address, uint32_t size, unsigned right,
                bool privileged)
{
    return (mpu_rights(machine, address, size, privileged) & right) ||
           (!(machine->mpu->ctrl & HFNMIENA) && execution_priority(machine, false) < 0);
}

static void mpu_reset(struct device *self)
{
    *self->machine->mpu = (struct mpu){0};
}

/* RBAR and RASR are followed by three pairs of aliases. */
static uint32_t without_alias(uint32_t offset)
{
    return offset < RBAR ? offset : RBAR + (offset - RBAR) % 8;
}

static uint32_t mpu_read(struct device *self, uint32_t offset)
{
    const struct mpu *mpu = self->machine->mpu;
    const struct region *region = &mpu->regions[mpu->rnr];
    const uint32_t values[] = {[TYPE / 4] = MPU_REGIONS << 8,
                               [CTRL / 4] = mpu->ctrl,
                               [RNR / 4] = mpu->rnr,
                               [RBAR / 4] = region->base | mpu->rnr,
                               [RASR / 4] = region->attributes};
    return values[without_alias(offset) / 4];
}

static void select_region(struct machine *machine, uint32_t number)
{
    if (number < MPU_REGIONS) {
        machine->mpu->rnr = number;
    } else {
        refuse(machine, "the MPU has no region %u", number);
    }
}

static void write_rasr(struct machine *machine, uint32_t value)
{
    struct region *region = &machine->mpu->regions[machine->mpu->rnr];
    region->attributes = value & RASR_BITS;
    if (!(value & ENABLE)) {
        return;
    }
    if (size_bits(region) < 5) {
        refuse(machine, "an MPU region is smaller than 32 bytes");
    } else if (size_bits(region) < 8 && disabled_subregions(region)) {
        refuse(machine, "an MPU region of less than 256 bytes has subregions");
    } else if (access_permission(region) == RESERVED_AP) {
        refuse(machine, "an MPU region has the reserved access permission 4");
    }
}

static void mpu_write(struct device *self, uint32_t offset, uint32_t value)
{
    struct machine *machine = self->machine;
    struct mpu *mpu = machine->mpu;
    bool was_enabled = mpu_enabled(machine);
    offset = without_alias(offset);
    if (offset == CTRL && (value & (ENABLE | HFNMIENA)) == HFNMIENA) {
        refuse(machine, "HFNMIENA is set while the MPU is off");
    } else if (offset == CTRL) {
        mpu->ctrl = value & (ENABLE | HFNMIENA | PRIVDEFENA);
    } else if (offset == RNR) {
        select_region(machine, value & 0xFF);
    } else if (offset == RBAR) {
        select_region(machine, value & VALID ? value & 15 : mpu->rnr);
        mpu->regions[mpu->rnr].base = value & -GRANULE_BYTES;
    } else if (offset == RASR) {
        write_rasr(machine, value);
    }
    machine->remap |= was_enabled || mpu_enabled(machine);
}

static const struct device_type mpu_type = {
    .reset = mpu_reset, .read = mpu_read, .write = mpu_write, .widen = keep_other_bytes};

const struct device_entry mpu_entry = {"MPU", &mpu_type, .registers = {0xE000ED90, END}};
