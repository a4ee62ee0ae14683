#include "device.h"
#include <stdlib.h>
#include <string.h>

bool device_add(struct machine *machine, const struct device_entry *entry)
{
    struct device *device = calloc(1, sizeof *device + entry->type->state_bytes);
    if (!device) {
        return false;
    }
    *device = (struct device){.entry = *entry,
                              .machine = machine,
                              .state = device + 1,
                              .due = NEVER,
                              .due_cycle = NO_CYCLE};
    struct device **end = &machine->devices;
    while (*end) {
        end = &(*end)->next;
    }
    *end = device;
    device->dormant = is_timed(device) && entry->role == PLAIN && entry->gate;
    if (is_timed(device) && !device->dormant) {
        device_wake(device);
    }
    if (entry->role == CLOCKS) {
        machine->clocks = device;
    } else if (entry->role == FLASH) {
        machine->flash = device;
    } else if (entry->role == CONSOLE) {
        machine->console = device;
    }
    return true;
}

void device_wake(struct device *device)
{
    device->dormant = false;
    struct device **end = &device->machine->timed_devices;
    for (struct device *d = device->machine->devices; d; d = d->next) {
        if (is_timed(d) && !d->dormant) {
            *end = d;
            end = &d->next_timed;
        }
    }
}

void devices_free(struct machine *machine)
{
    while (machine->devices) {
        struct device *device = machine->devices;
        machine->devices = device->next;
        free(device);
    }
}

struct device *device_named(const struct machine *machine, const char *name)
{
    struct device *device = machine->devices;
    while (device && strcmp(device->entry.name, name) != 0) {
        device = device->next;
    }
    return device;
}

void device_reset(struct device *device)
{
    device->due = NEVER;
    device->due_cycle = NO_CYCLE;
    device->entry.type->reset(device);
}

void device_cut_short(struct device *device)
{
    if (device->entry.type->cut_short) {
        device->entry.type->cut_short(device);
    }
}

void devices_cut_short(struct machine *machine)
{
    for (struct device *device = machine->devices; device; device = device->next) {
        device_cut_short(device);
    }
}

void cut_power(struct machine *machine)
{
    devices_cut_short(machine);
    machine->settings.cut_time = NEVER;
    machine->state = OFF;
    machine->outcome = POWER_CUT;
    machine->deadline = 0;
}

uint32_t keep_other_bytes(struct device *self, uint32_t offset, unsigned size, uint32_t value)
{
    unsigned shift = 8 * (offset & 3);
    uint32_t others = self->entry.type->read(self, offset & ~3U);
    return value << shift | (others & ~((BIT(8 * size) - 1) << shift));
}

void refuse_register(const struct device *device, uint32_t offset)
{
    refuse(device->machine, "this use of the %s register at offset 0x%x is not modelled",
           device->entry.name, offset);
}

bool gate_enabled(const struct machine *machine, uint32_t gate)
{
    return !gate || machine->clocks->entry.type->clocks->enabled(machine->clocks, gate);
}

bool gate_starting(const struct machine *machine, uint32_t gate)
{
    return gate && machine->clocks->entry.type->clocks->starting(machine->clocks, gate);
}

double device_clock(const struct device *device)
{
    const struct device *clocks = device->machine->clocks;
    return clocks->entry.type->clocks->hz(clocks, device->entry.clock);
}

void check_clock_limits(struct machine *machine)
{
    machine->clocks->entry.type->clocks->check_limits(machine->clocks);
}
