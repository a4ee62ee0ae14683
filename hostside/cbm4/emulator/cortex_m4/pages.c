#include "pages.h"
#include "bus.h"
#include "device.h"
#include "exceptions.h"
#include "memory.h"
#include "registers.h"
#include "system/debug.h"
#include "system/mpu.h"
#include <stdio.h>

/* Two more views of the address space, where only translations lead. They lack rights, so that
 * Unicorn asks `on_checked` first: only there does it know the instruction, and can give the access
 * up. That takes time, so the second view spares the reads of flash and of busy devices. */
#define CHECKED 0x100000000U
#define WRITES_CHECKED 0x200000000U

#define STIR 0xE000EF00U
#define PERIPHERALS 0x40000000U
#define PERIPHERAL_BYTES 0x2000000U /* short of their bit-band alias */

static uint64_t on_bus_read(uc_engine *uc, uint64_t address, unsigned size, void *machine)
{
    (void)uc;
    return bus_read(machine, address, size);
}

static void on_bus_write(uc_engine *uc, uint64_t address, unsigned size, uint64_t value,
                         void *machine)
{
    (void)uc;
    bus_write(machine, address, size, value);
}

static uint64_t on_peripheral_read(uc_engine *uc, uint64_t offset, unsigned size, void *machine)
{
    return on_bus_read(uc, PERIPHERALS + offset, size, machine);
}

static void on_peripheral_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                                void *machine)
{
    on_bus_write(uc, PERIPHERALS + offset, size, value, machine);
}

static void on_flash_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                           void *user)
{
    struct machine *machine = user;
    on_bus_write(uc, flash_memory(machine->map)->range.base + offset, size, value, machine);
}

static uint64_t on_flash_read(uc_engine *uc, uint64_t offset, unsigned size, void *user)
{
    (void)uc;
    struct device *flash = user;
    return flash->entry.type->flash->load(flash, offset, size);
}

/* Of the data access that the instruction at pc is making. `ldrt` and `strt` have no privilege. */
static bool access_privileged(const struct machine *machine)
{
    const uint8_t *code = memory_bytes(machine->map, cpu_get(machine, UC_ARM_REG_PC), 4);
    bool as_user = code && (code[1] & 0xFE) == 0xF8 && !(code[0] & 0x80) && (code[0] & 15) != 15 &&
                   (code[3] & 15) == 0xE;
    return !as_user && cpu_privileged(machine);
}

static void translate_flash(struct memory_map *map, uint32_t offset, uc_mem_type type,
                            uc_tlb_entry *entry)
{
    if (type == UC_MEM_WRITE || (type == UC_MEM_READ && map->reads_watched)) {
        entry->paddr += WRITES_CHECKED;
        return;
    }
    bool *has_code = &map->code_in_sector[sector_at(map, offset)];
    *has_code |= type == UC_MEM_FETCH;
    entry->perms = (map->reads_watched ? 0 : UC_PROT_READ) | (*has_code ? UC_PROT_EXEC : 0);
}

/* Stores to executable pages are slow, so a page becomes one only when code runs from it. */
static void translate_ram(struct machine *machine, struct page *page, uc_mem_type type,
                          uc_tlb_entry *entry)
{
    if (type == UC_MEM_FETCH) {
        page->has_code = machine->map->code_in_ram = true;
        route_flash_reads(machine);
    }
    if (page->has_code) {
        entry->perms = UC_PROT_ALL;
    }
}

/* The accesses to a page that need no check. */
static unsigned unchecked_rights(const struct machine *machine, uint32_t page, bool fetch)
{
    unsigned rights = UC_PROT_ALL;
    if (mpu_enabled(machine)) {
        rights = mpu_rights(machine, page, PAGE_BYTES,
                            fetch ? cpu_privileged(machine) : access_privileged(machine));
    }
    if ((machine->exceptions->ccr & UNALIGN_TRP) ||
        debug_has_point(machine, (struct range){page, PAGE_BYTES}, UC_PROT_READ | UC_PROT_WRITE)) {
        rights &= UC_PROT_EXEC;
    }
    return rights;
}

/* Whether firmware polls that page, and can hardly go wrong by reading it. */
static bool is_polled(const struct machine *machine, const struct device *device, uint32_t page)
{
    return device->entry.registers.base == page && page - PERIPHERALS < PERIPHERAL_BYTES &&
           gate_enabled(machine, device->entry.gate) &&
           (unchecked_rights(machine, page, false) & UC_PROT_READ);
}

static bool on_translate(uc_engine *uc, uint64_t page, uc_mem_type type, uc_tlb_entry *entry,
                         void *user)
{
    struct machine *machine = user;
    struct memory_map *map = machine->map;
    bool fetch = type == UC_MEM_FETCH;
    if (machine->abandoned) {
        return false;
    }
    if (!fetch) {
        pipeline_clear_it_state(uc);
    }
    *entry = (uc_tlb_entry){CHECKED + page, UC_PROT_READ | UC_PROT_WRITE};
    uint32_t offset = 0;
    const struct memory *memory = memory_at(map, page, 1, &offset);
    if (!memory || (fetch && !memory->entry.executable)) {
        if (is_polled(machine, machine->console, page) ||
            is_polled(machine, machine->flash, page)) {
            entry->paddr = WRITES_CHECKED + page;
        }
        machine->fetch_missed = fetch;
        return !fetch;
    }
    if (!gate_enabled(machine, memory->entry.gate)) {
        machine->pc = cpu_get(machine, UC_ARM_REG_PC);
        refuse(machine, "%s is used while its clock is off", memory->entry.name);
    }
    unsigned rights = unchecked_rights(machine, page, fetch);
    if (fetch && !(rights & UC_PROT_EXEC)) { /* code cannot run from CHECKED */
        machine->suspect |= BLOCK_ANY;
        rights |= UC_PROT_EXEC;
    }
    if (fetch || (rights & (type == UC_MEM_READ ? UC_PROT_READ : UC_PROT_WRITE))) {
        entry->paddr = memory->range.base + offset;
        if (memory == flash_memory(map)) {
            translate_flash(map, offset, type, entry);
        } else {
            translate_ram(machine, &map->pages[(memory->start + offset) / PAGE_BYTES], type, entry);
        }
        entry->perms &= rights;
    }
    return true;
}

static bool closed_to_user(const struct machine *machine, uint32_t address)
{
    return on_private_bus(address) &&
           !(address == STIR && (machine->exceptions->ccr & USERSETMPEND));
}

/* Within an IT block Unicorn goes on after a store that it has given up. So the registers are kept
 * as they are now, and its next access finds no translation. */
static bool abandon(struct machine *machine)
{
    uc_context_save(machine->uc, machine->abandoned_context);
    uc_ctl_flush_tlb(machine->uc);
    machine->abandoned = machine->interrupted = true;
    machine->debug->halt_pc = machine->pc;
    machine->deadline = 0;
    return false;
}

static bool deny(struct machine *machine, uint32_t cfsr, uint32_t address, unsigned right,
                 const char *why)
{
    char cause[MESSAGE_BYTES / 2];
    if (!machine->exceptions->fault && cfsr != UNALIGNED) {
        machine->exceptions->bfar = address;
    }
    snprintf(cause, sizeof cause, "a %s at 0x%08x, %s,", right == UC_PROT_READ ? "read" : "write",
             address, why);
    raise_fault(machine, cfsr, machine->pc, cause);
    return abandon(machine);
}

/* Returns whether the access goes ahead. */
static bool on_checked(uc_engine *uc, uc_mem_type type, uint64_t physical, int size, int64_t value,
                       void *user)
{
    (void)value;
    struct machine *machine = user;
    uint32_t address = (uint32_t)physical;
    unsigned right = type == UC_MEM_READ_PROT ? UC_PROT_READ : UC_PROT_WRITE;
    machine->pc = cpu_get(machine, UC_ARM_REG_PC);
    if ((machine->exceptions->ccr & UNALIGN_TRP) && pipeline_unaligned_cycles(address, size)) {
        return deny(machine, UNALIGNED, address, right, "unaligned while UNALIGN_TRP is set");
    }
    if (mpu_enabled(machine) &&
        !mpu_allows(machine, address, size, right, access_privileged(machine))) {
        return deny(machine, DACCVIOL | MMARVALID, address, right, "which the MPU forbids");
    }
    if (closed_to_user(machine, address) && !access_privileged(machine)) {
        return deny(machine, PRECISERR | BFARVALID, address, right, "which needs privilege");
    }
    if (!bus_answers(machine, address)) {
        return deny(machine, PRECISERR | BFARVALID, address, right, "where there is no memory");
    }
    if (machine->debug->point_count &&
        debug_has_point(machine, (struct range){address, size}, right)) {
        machine->status.watched_address = address;
        machine->debug->wanted = AT_WATCHPOINT;
        return abandon(machine);
    }
    pipeline_clear_it_state(uc);
    return true;
}

static bool add_view(struct machine *machine, uint64_t start, uint64_t size, uint32_t rights,
                     uc_cb_mmio_read_t read, void *reader, uc_cb_mmio_write_t write)
{
    return !uc_mmio_map(machine->uc, start, size, read, reader, write, machine) &&
           !uc_mem_protect(machine->uc, start, size, rights);
}

bool pages_attach(struct machine *machine)
{
    const struct memory_map *map = machine->map;
    uc_engine *uc = machine->uc;
    for (const struct memory *m = map->memories; m < map->memories + map->count; m++) {
        uint32_t perms = UC_PROT_READ | (m == flash_memory(map) ? 0 : UC_PROT_WRITE) |
                         (m->entry.executable ? UC_PROT_EXEC : 0);
        if (uc_mem_map_ptr(uc, m->range.base, m->range.size, perms, map->bytes + m->start)) {
            return false;
        }
    }
    uc_hook hook = 0;
    struct range flash = flash_memory(map)->range;
    return add_view(machine, CHECKED, CHECKED, UC_PROT_NONE, on_bus_read, machine, on_bus_write) &&
           add_view(machine, WRITES_CHECKED + flash.base, flash.size, UC_PROT_READ, on_flash_read,
                    machine->flash, on_flash_write) &&
           add_view(machine, WRITES_CHECKED + PERIPHERALS, PERIPHERAL_BYTES, UC_PROT_READ,
                    on_peripheral_read, machine, on_peripheral_write) &&
           !uc_hook_add(uc, &hook, UC_HOOK_MEM_READ_PROT | UC_HOOK_MEM_WRITE_PROT, on_checked,
                        machine, CHECKED, UINT64_MAX) &&
           !uc_ctl_tlb_mode(uc, UC_TLB_VIRTUAL) &&
           !uc_hook_add(uc, &hook, UC_HOOK_TLB_FILL, on_translate, machine, 1, 0);
}
