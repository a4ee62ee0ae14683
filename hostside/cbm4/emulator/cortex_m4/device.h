/* The interface between the core and a device.
 *
 * A kind of device is a `device_type`, whose state is private to its file. A chip lists its
 * instances as `device_entry`s. The core reaches a device only through its type. */
#ifndef CBM4_DEVICE_H
#define CBM4_DEVICE_H

#include "machine.h"

struct device;

/* What the chip's clock controller answers. It gives gates and clocks their numbers. */
struct clock_controller {
    bool (*enabled)(const struct device *self, uint32_t gate);
    bool (*starting)(const struct device *self, uint32_t gate); /* too lately enabled for use */
    double (*hz)(const struct device *self, unsigned clock);
    void (*check_limits)(struct device *self);
};

/* How the core reaches the flash. Offsets count from its start, and it is busy while its
 * controller has an event due. */
struct flash_controller {
    uint32_t (*load)(struct device *self, uint32_t offset,
                     unsigned size); /* if reads are watched */
    void (*store)(struct device *self, uint32_t offset, unsigned size, uint32_t value);
    /* Optional: whether a fetch from there waits for the running operation. By default all do. */
    bool (*stalls)(const struct device *self, uint32_t offset);
};

struct device_type {
    size_t state_bytes;
    void (*reset)(struct device *self);
    uint32_t (*read)(struct device *self, uint32_t offset); /* `offset` is a multiple of 4 */
    void (*write)(struct device *self, uint32_t offset, uint32_t value);

    /* The rest is optional. A write of less than a word is refused, unless `widen` turns it into
     * the word to be written, or the registers are `narrow` and it goes to the low end of one. */
    uint32_t (*widen)(struct device *self, uint32_t offset, unsigned size, uint32_t value);
    bool narrow;
    bool written_while_waiting; /* a loop that writes to it may still count as only waiting */

    void (*event)(struct device *self);            /* `due` or `due_cycle` has come; moves it on */
    bool (*interrupts)(const struct device *self); /* the level of its interrupt line */
    void (*clock_changed)(struct device *self);
    void (*check_reset)(struct device *self); /* refuses the firmware's reset if it does harm */
    void (*cut_short)(struct device *self);   /* a reset or a loss of power ends its work */

    /* For the three roles. A console is sending while it has an event due. */
    const struct clock_controller *clocks;
    const struct flash_controller *flash;
    void (*receive)(struct device *self, uint8_t byte);
    bool (*can_receive)(const struct device *self); /* a byte that came now would not be lost */
};

struct device_entry {
    const char *name;
    const struct device_type *type;
    struct range registers;
    enum { PLAIN, CLOCKS, FLASH, CONSOLE } role; /* a chip has one of each but the first */
    uint32_t gate, reset_line;                   /* in the clock controller; 0 for none */
    unsigned clock;                              /* likewise */
    unsigned irq;                                /* if its type interrupts */
    const void *wiring;                          /* as its type's header says */
};

struct device {
    struct device_entry entry;
    struct machine *machine;
    void *state;
    double due;         /* the moment of its next event, or NEVER */
    uint64_t due_cycle; /* or its cycle, or NO_CYCLE */
    bool dormant;       /* not among the timed devices before its first use */
    struct device *next, *next_timed;
};

/* Only such a device may move an event or an interrupt line when it is read. */
static inline bool is_timed(const struct device *device)
{
    return device->entry.type->event || device->entry.type->interrupts;
}

/* Appends a device. Returns false if memory is short. */
bool device_add(struct machine *machine, const struct device_entry *entry);
void devices_free(struct machine *machine);

/* Adds it to the timed devices. Most firmware uses few, and each makes every event cost more. */
void device_wake(struct device *device);

/* Null if the chip has none. */
struct device *device_named(const struct machine *machine, const char *name);

/* Also cancels its event. */
void device_reset(struct device *device);
void device_cut_short(struct device *device);
void devices_cut_short(struct machine *machine);
void cut_power(struct machine *machine);

/* A `widen` for registers that may be read and written back without effect. */
uint32_t keep_other_bytes(struct device *self, uint32_t offset, unsigned size, uint32_t value);

void refuse_register(const struct device *device, uint32_t offset);

bool gate_enabled(const struct machine *machine, uint32_t gate);
bool gate_starting(const struct machine *machine, uint32_t gate);
double device_clock(const struct device *device);

/* To be called after changing something that limits the clocks. */
void check_clock_limits(struct machine *machine);

static inline bool flash_busy(const struct machine *machine)
{
    return machine->flash->due != NEVER;
}

#endif
