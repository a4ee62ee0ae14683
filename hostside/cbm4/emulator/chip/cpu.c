/* Drives Unicorn: counts each block's cycles, and turns its ways of stopping into the chip's. */
#include "chip.h"
#include <string.h>

#define TRANSLATION_BUFFER_BYTES (32U << 20) /* cleared whenever the code changes */
#define THUMB_BIT BIT(24)
#define EXC_RETURN 0xFFFFFFE0U
#define UNALIGN_TRP BIT(3)
#define YIELD 0xBF10
#define WFE 0xBF20

/* Unicorn's numbers for the exceptions that it raises. */
enum { NO_TRAP = -1, TRAP_SVC = 2, TRAP_BREAKPOINT = 7, TRAP_RETURN = 8, TRAP_COPROCESSOR = 17 };

uint32_t cpu_get(const struct chip *chip, int name)
{
    uint32_t value = 0;
    uc_reg_read(chip->uc, name, &value);
    return value;
}

void cpu_set(struct chip *chip, int name, uint32_t value)
{
    uc_reg_write(chip->uc, name, &value);
}

/* Lets time pass until the block may run. Returns false if something else must happen first. */
static bool attend(struct chip *chip, const struct block *block)
{
    for (advance(chip); !must_stop(chip); idle(chip)) {
        if (flash_busy(chip) && chip->pc < SRAM_BASE) {
            continue;
        }
        if (exception_due(chip, true)) {
            return false;
        }
        if (block->traits & chip->suspect & BLOCK_USES_FPU) {
            raise_fault(chip, NOCP, chip->pc + block->first_fpu,
                        "an FPU instruction while CPACR has the FPU off");
            return false;
        }
        if (!(block->traits & BLOCK_SPINS)) {
            return true;
        }
        check_not_parked(chip);
        if (must_stop(chip)) {
            break;
        }
    }
    return false;
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *user)
{
    struct chip *chip = user;
    bool in_flash = address < SRAM_BASE;
    uint32_t offset = in_flash ? address % FLASH_BYTES : FLASH_BYTES + address % SRAM_BYTES;
    uint32_t source = in_flash ? FLASH_BASE + offset : address;
    const struct block *block = block_at(&chip->blocks[offset / 2], uc, source, size);
    chip->pc = address;
    if ((chip->status.cycles >= chip->deadline || (block->traits & chip->suspect)) &&
        !attend(chip, block)) {
        chip->stopped = true;
        uc_emu_stop(uc);
        return;
    }
    uint64_t start = chip->status.cycles + pipeline_enter(&chip->pipeline, block, address);
    chip->status.cycles = chip->wait_states && in_flash
                              ? accelerator_run(&chip->art, start, block, address)
                              : start + block->cycles;
}

static void on_trap(uc_engine *uc, uint32_t number, void *user)
{
    struct chip *chip = user;
    chip->trap = (int)number;
    uc_emu_stop(uc);
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t address, int size, int64_t value,
                      void *user)
{
    (void)type;
    (void)value;
    struct chip *chip = user;
    struct access access = pipeline_access(uc, address, size);
    chip->status.cycles += access.extra_cycles;
    if (access.faults || (access.extra_cycles && (chip->exceptions.ccr & UNALIGN_TRP))) {
        raise_fault(chip, UNALIGNED, access.pc, "an unaligned access");
    }
}

bool cpu_open(struct chip *chip)
{
    uc_hook hook = 0;
    if (uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &chip->uc) != UC_ERR_OK) {
        return false;
    }
    uc_engine *uc = chip->uc;
    return !uc_ctl_set_cpu_model(uc, UC_CPU_ARM_CORTEX_M4) &&
           !uc_ctl_set_tcg_buffer_size(uc, TRANSLATION_BUFFER_BYTES) && !uc_ctl_exits_enable(uc) &&
           bus_attach(chip) && !uc_hook_add(uc, &hook, UC_HOOK_BLOCK, on_block, chip, 1, 0) &&
           !uc_hook_add(uc, &hook, UC_HOOK_INTR, on_trap, chip, 1, 0) &&
           !(chip->settings.check_alignment &&
             uc_hook_add(uc, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, chip, 1, 0)) &&
           !uc_context_alloc(uc, &chip->reset_context) && !uc_context_save(uc, chip->reset_context);
}

static void boot(struct chip *chip)
{
    uint32_t vectors[2];
    memcpy(vectors, chip->rom, sizeof vectors);
    chip->pc = vectors[1] & ~1U;
    if (!(vectors[1] & 1) || chip->pc % FLASH_BASE >= FLASH_BYTES || chip->pc >= CCM_BASE) {
        refuse(chip, "the flash holds no firmware: its reset vector is 0x%08x", vectors[1]);
        return;
    }
    uc_context_restore(chip->uc, chip->reset_context);
    for (int name = UC_ARM_REG_R0; name <= UC_ARM_REG_R12; name++) {
        cpu_set(chip, name, next_random(&chip->noise_state));
    }
    cpu_set(chip, UC_ARM_REG_SP, vectors[0] & ~3U);
    cpu_set(chip, UC_ARM_REG_LR, UINT32_MAX);
    cpu_set(chip, UC_ARM_REG_PC, vectors[1]);
    chip->state = RUNNING;
}

static void after_missed_fetch(struct chip *chip, uint32_t pc)
{
    if (pc >= EXC_RETURN && cpu_get(chip, UC_ARM_REG_IPSR)) {
        exception_return(chip, pc | 1);
    } else {
        bool execute_never = pc >= 0xA0000000U || pc >> 29 == 2;
        raise_fault(chip, execute_never ? IACCVIOL : IBUSERR, pc,
                    "a jump to where no code can run");
    }
}

static void after_trap(struct chip *chip, uint32_t pc)
{
    switch (chip->trap) {
    case TRAP_RETURN:
        exception_return(chip, pc | 1);
        break;
    case TRAP_SVC:
        set_pending(chip, SVCALL, true);
        break;
    case TRAP_BREAKPOINT:
        raise_fault(chip, 0, pc, "a breakpoint with no debugger attached");
        break;
    case TRAP_COPROCESSOR:
        raise_fault(chip, NOCP, pc, "an instruction for a coprocessor that the chip lacks");
        break;
    default:
        raise_fault(chip, UNALIGNED, pc, "an unaligned exclusive access");
    }
}

static void after_invalid_instruction(struct chip *chip, uint32_t pc)
{
    /* Unicorn reports these two hints as invalid, once it has passed them. */
    const uint8_t *before = bus_memory(chip, pc - 2, 2);
    unsigned hint = before && pc == chip->pipeline.fallthrough ? before[0] | before[1] << 8 : 0;
    if (!(cpu_get(chip, UC_ARM_REG_XPSR) & THUMB_BIT)) {
        raise_fault(chip, INVSTATE, pc, "a jump to an even address");
    } else if (hint != YIELD && hint != WFE) {
        raise_fault(chip, UNDEFINSTR, pc, "an undefined instruction");
    }
}

static void execute(struct chip *chip)
{
    chip->stopped = chip->fetch_missed = false;
    chip->trap = NO_TRAP;
    bool thumb = cpu_get(chip, UC_ARM_REG_XPSR) & THUMB_BIT;
    uc_err error = uc_emu_start(chip->uc, cpu_get(chip, UC_ARM_REG_PC) | thumb, 0, 0, 0);
    uint32_t pc = cpu_get(chip, UC_ARM_REG_PC);
    if (chip->stopped || chip->state == OFF) {
        return;
    }
    if (chip->fetch_missed) {
        after_missed_fetch(chip, pc);
    } else if (chip->trap != NO_TRAP) {
        after_trap(chip, pc);
    } else if (error == UC_ERR_INSN_INVALID) {
        after_invalid_instruction(chip, pc);
    } else if (error != UC_ERR_OK) {
        refuse(chip, "the emulator cannot go on: %s", uc_strerror(error));
    } else {
        chip->state = SLEEPING; /* wfi ends the emulation without a word */
    }
}

static void refresh_translations(struct chip *chip)
{
    if (chip->retranslate) {
        uc_ctl_flush_tb(chip->uc);
        blocks_forget(chip->blocks, BLOCK_SLOTS);
        chip->code_sectors = 0;
    }
    if (chip->retranslate || chip->remap) {
        uc_ctl_flush_tlb(chip->uc);
    }
    chip->retranslate = chip->remap = false;
}

/* Takes one step: a boot, an exception entry, a sleep, or code until something intervenes. */
void cpu_run(struct chip *chip)
{
    refresh_translations(chip);
    advance(chip);
    if (chip->outcome != RAN || chip->yield || chip->reset_request) {
        return;
    }
    if (chip->state == BOOTING) {
        boot(chip);
    } else if (chip->state == LOCKED_UP) {
        refuse(chip, "the core has locked up: %.180s", chip->status.fault);
    } else if (chip->state == SLEEPING && !exception_due(chip, false)) {
        check_not_parked(chip);
        if (chip->outcome == RAN) {
            idle(chip);
        }
    } else if (chip->exceptions.fault || exception_due(chip, true)) {
        chip->state = RUNNING;
        exception_take(chip);
    } else {
        chip->state = RUNNING;
        execute(chip);
    }
}
