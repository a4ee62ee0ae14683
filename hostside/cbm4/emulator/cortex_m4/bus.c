#include "bus.h"
#include "device.h"
#include "events.h"
#include "memory.h"
#include "polling.h"
#include <string.h>

/* Where the architecture puts registers. */
static bool among_registers(uint32_t address)
{
    return address >> 29 == 2 || on_private_bus(address);
}

/* The first megabyte of the SRAM and of the peripherals has a word for each bit, 32 MiB higher. */
static bool is_bit_band(uint32_t address)
{
    return address >> 25 == 0x22000000 >> 25 || address >> 25 == 0x42000000 >> 25;
}

/* The access that stands behind one to an alias is as wide. */
static uint32_t banded_address(uint32_t alias, unsigned size)
{
    return (alias & 0xF0000000U) | (alias >> 5 & 0xFFFFF & -size);
}

static unsigned banded_bit(uint32_t alias, unsigned size)
{
    return alias / 4 % (8 * size);
}

static struct device *device_at(const struct machine *machine, uint32_t address)
{
    if (within(address, 1, machine->console->entry.registers)) { /* by far the busiest */
        return machine->console;
    }
    struct device *device = machine->devices;
    while (device && !within(address, 1, device->entry.registers)) {
        device = device->next;
    }
    return device;
}

static const struct gap *gap_at(const struct memory_map *map, uint32_t address)
{
    for (const struct gap *gap = map->gaps; gap < map->gaps + map->gap_count; gap++) {
        if (within(address, 1, gap->range)) {
            return gap;
        }
    }
    return NULL;
}

bool bus_answers(const struct machine *machine, uint32_t address)
{
    address = is_bit_band(address) ? banded_address(address, 1) : address;
    return among_registers(address) || memory_bytes(machine->map, address, 1) ||
           device_at(machine, address) || gap_at(machine->map, address);
}

/* The device that is ready to answer at `address`, or null. */
static struct device *select_device(struct machine *machine, uint32_t address)
{
    if (machine->status.cycles >= machine->deadline) {
        advance(machine);
    }
    if (going_down(machine)) {
        return NULL;
    }
    struct device *device = device_at(machine, address);
    if (!device) {
        const struct gap *gap = gap_at(machine->map, address);
        if (gap) {
            refuse(machine, "%s", gap->reason);
        } else {
            refuse(machine, "the register at 0x%08x is not modelled", address);
        }
        return NULL;
    }
    const struct device_entry *entry = &device->entry;
    if (!gate_enabled(machine, entry->gate)) {
        refuse(machine, "%s is used while its clock is off", entry->name);
        return NULL;
    }
    if (gate_starting(machine, entry->gate)) {
        refuse(machine, "%s is used before its clock has started: read the enable register back",
               entry->name);
    }
    if (device->dormant) {
        device_wake(device);
    }
    return device;
}

static uint32_t read_register(struct machine *machine, uint32_t address)
{
    struct device *device = select_device(machine, address);
    if (!device) {
        return 0;
    }
    uint32_t value =
        device->entry.type->read(device, (address & ~3U) - device->entry.registers.base);
    machine->status.console_reads += device == machine->console;
    if (is_timed(device)) {
        schedule(machine);
    }
    return value >> 8 * (address & 3);
}

static void write_register(struct machine *machine, uint32_t address, unsigned size, uint32_t value)
{
    struct device *device = select_device(machine, address);
    if (!device) {
        return;
    }
    const struct device_type *type = device->entry.type;
    uint32_t offset = address - device->entry.registers.base;
    if (size < 4 && type->widen) {
        value = type->widen(device, offset, size, value);
    } else if (size < 4 && ((address & 3) || !type->narrow)) {
        refuse(machine, "a %u-byte write to the %s register at 0x%08x is not modelled", size,
               device->entry.name, address);
        return;
    }
    if (!type->written_while_waiting) {
        note_work(machine);
    }
    type->write(device, offset & ~3U, value);
    schedule(machine);
}

static const struct memory *memory_behind(const struct machine *machine, uint32_t address,
                                          unsigned size, uint32_t *offset)
{
    return among_registers(address) ? NULL : memory_at(machine->map, address, size, offset);
}

static uint32_t read_whole(struct machine *machine, uint32_t address, unsigned size)
{
    uint32_t offset = 0;
    const struct memory *memory = memory_behind(machine, address, size, &offset);
    if (!memory) {
        return read_register(machine, address);
    }
    if (memory == flash_memory(machine->map)) {
        return machine->flash->entry.type->flash->load(machine->flash, offset, size);
    }
    uint32_t value = 0;
    memcpy(&value, machine->map->bytes + memory->start + offset, size);
    return value;
}

static void write_whole(struct machine *machine, uint32_t address, unsigned size, uint32_t value)
{
    uint32_t offset = 0;
    const struct memory *memory = memory_behind(machine, address, size, &offset);
    if (!memory) {
        write_register(machine, address, size, value);
    } else if (memory == flash_memory(machine->map)) {
        machine->flash->entry.type->flash->store(machine->flash, offset, size, value);
        schedule(machine);
    } else {
        memcpy(machine->map->bytes + memory->start + offset, &value, size);
        note_ram_change(machine, memory->start + offset, size);
    }
}

uint32_t bus_read(struct machine *machine, uint32_t address, unsigned size)
{
    if (is_bit_band(address)) {
        uint32_t whole = read_whole(machine, banded_address(address, size), size);
        return whole >> banded_bit(address, size) & 1;
    }
    return read_whole(machine, address, size);
}

void bus_write(struct machine *machine, uint32_t address, unsigned size, uint32_t value)
{
    if (is_bit_band(address)) {
        unsigned bit = banded_bit(address, size);
        address = banded_address(address, size);
        value = (read_whole(machine, address, size) & ~BIT(bit)) | (value & 1) << bit;
        value &= UINT32_MAX >> (32 - 8 * size);
    }
    write_whole(machine, address, size, value);
}
