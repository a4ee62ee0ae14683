/* The clock tree with its limits, the reset flags, and PWR. */
#include "chip.h"

enum { CR = 0x00, PLLCFGR = 0x04, CFGR = 0x08, FIRST_GATE = 0x10, CSR = 0x74 };
enum { AHB2RSTR = 0x14, APB1RSTR = 0x20 };
enum { HSION = BIT(0), HSEON = BIT(16), HSEBYP = BIT(18), CSSON = BIT(19), PLLON = BIT(24) };
enum { PLLSRC = BIT(22), LSION = BIT(0), RMVF = BIT(24), VOS = BIT(14) };
enum source { HSI, HSE, PLL };

#define MHZ 1e6
#define HSI_HZ 16000000
#define HSE_HZ 8000000
#define HSE_START_SECONDS 2e-3
#define PLL_LOCK_SECONDS 2e-4
#define PLLCFGR_RESET 0x24003010U
#define PLLCFGR_FIELDS 0x0F437FFFU
#define GATE(rcc, offset) ((rcc)->gates[((offset)-FIRST_GATE) / 4])

void rcc_reset(struct chip *chip, uint32_t flags)
{
    struct rcc *rcc = &chip->rcc;
    /* Sources differ on the reset value of VOS, so firmware must set it. */
    *rcc = (struct rcc){.cr = 0x80 | HSION,
                        .pllcfgr = PLLCFGR_RESET,
                        .apb1 = HSI_HZ,
                        .csr = (rcc->csr & ~LSION) | flags,
                        .hse_ready = NEVER,
                        .pll_ready = NEVER};
    GATE(rcc, AHB1ENR) = BIT(CCM_GATE);
    set_hclk(chip, HSI_HZ);
}

bool rcc_enabled(const struct chip *chip, uint32_t gate, unsigned bit)
{
    return GATE(&chip->rcc, gate) & BIT(bit);
}

static enum source pll_source(const struct rcc *rcc)
{
    return rcc->pllcfgr & PLLSRC ? HSE : HSI;
}

static double vco_input(const struct rcc *rcc)
{
    return (double)(pll_source(rcc) == HSE ? HSE_HZ : HSI_HZ) / (rcc->pllcfgr & 63);
}

static double vco(const struct rcc *rcc)
{
    return vco_input(rcc) * (rcc->pllcfgr >> 6 & 511);
}

static bool is_ready(const struct chip *chip, enum source source)
{
    const struct rcc *rcc = &chip->rcc;
    if (source == HSI) {
        return rcc->cr & HSION;
    }
    return now(chip) >= (source == HSE ? rcc->hse_ready : rcc->pll_ready);
}

/* 0 unless the PLL is locked. */
double rcc_rng_clock(const struct chip *chip)
{
    return is_ready(chip, PLL) ? vco(&chip->rcc) / (chip->rcc.pllcfgr >> 24 & 15) : 0;
}

static uint32_t apb_clock(const struct chip *chip, unsigned field)
{
    return chip->status.hclk >> (field & 4 ? (field & 3) + 1 : 0);
}

void rcc_check_limits(struct chip *chip)
{
    double hclk = chip->status.hclk / MHZ;
    double apb1 = chip->rcc.apb1 / MHZ;
    double apb2 = apb_clock(chip, chip->rcc.cfgr >> 13) / MHZ;
    unsigned needed = (chip->status.hclk - 1) / 30000000;
    if (hclk > 168) {
        refuse(chip, "HCLK is %g MHz, above the limit of 168", hclk);
    } else if (hclk > 144 && !(chip->rcc.pwr_cr & VOS)) {
        refuse(chip, "HCLK is %g MHz, but VOS has not been set in PWR_CR", hclk);
    } else if (apb1 > 42) {
        refuse(chip, "APB1 is %g MHz, above the limit of 42", apb1);
    } else if (apb2 > 84) {
        refuse(chip, "APB2 is %g MHz, above the limit of 84", apb2);
    } else if (chip->art.wait_states < needed) {
        refuse(chip, "the flash has %u wait states, but needs %u at %g MHz", chip->art.wait_states,
               needed, hclk);
    }
}

static void start_pll(struct chip *chip)
{
    struct rcc *rcc = &chip->rcc;
    if (!is_ready(chip, pll_source(rcc))) {
        refuse(chip, "the PLL is started before its source is ready");
    } else if (vco_input(rcc) < 1 * MHZ || vco_input(rcc) > 2 * MHZ) {
        refuse(chip, "the VCO input is %g MHz, outside 1 to 2", vco_input(rcc) / MHZ);
    } else if (vco(rcc) < 100 * MHZ || vco(rcc) > 432 * MHZ) {
        refuse(chip, "the VCO runs at %g MHz, outside 100 to 432", vco(rcc) / MHZ);
    } else if ((rcc->pllcfgr >> 24 & 15) < 2) {
        refuse(chip, "the PLL's Q is below 2");
    } else {
        rcc->pll_ready = now(chip) + PLL_LOCK_SECONDS;
    }
}

static void write_cr(struct chip *chip, uint32_t value)
{
    static const uint32_t switches[] = {[HSI] = HSION, [HSE] = HSEON, [PLL] = PLLON};
    struct rcc *rcc = &chip->rcc;
    uint32_t needed = switches[rcc->cfgr & 3];
    needed |= rcc->cr & value & PLLON ? switches[pll_source(rcc)] : 0;
    if (needed & ~value) {
        refuse(chip, "an oscillator or the PLL is stopped while it is in use");
        return;
    }
    if (value & HSEBYP) {
        refuse(chip, "HSEBYP is set, but the board has a crystal");
    }
    uint32_t started = value & ~rcc->cr;
    rcc->cr = value & (0xF8 | HSION | HSEON | CSSON | PLLON);
    if (!(value & HSEON)) {
        rcc->hse_ready = NEVER;
    } else if ((started & HSEON) && !chip->settings.no_crystal) {
        rcc->hse_ready = now(chip) + HSE_START_SECONDS;
    }
    if (!(value & PLLON)) {
        rcc->pll_ready = NEVER;
    } else if (started & PLLON) {
        start_pll(chip);
    }
}

static void write_pllcfgr(struct chip *chip, uint32_t value)
{
    if ((chip->rcc.cr & PLLON) && value != chip->rcc.pllcfgr) {
        refuse(chip, "PLLCFGR is written while the PLL is on");
    } else if ((value ^ PLLCFGR_RESET) & ~PLLCFGR_FIELDS) {
        refuse(chip, "reserved bits of PLLCFGR are changed by 0x%08x", value);
    } else {
        chip->rcc.pllcfgr = value;
    }
}

static void write_cfgr(struct chip *chip, uint32_t value)
{
    static const uint8_t ahb_shift[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 6, 7, 8, 9};
    struct rcc *rcc = &chip->rcc;
    unsigned source = value & 3;
    if (source > PLL || !is_ready(chip, source)) {
        refuse(chip, "SYSCLK is switched to a source that is not ready");
        return;
    }
    uint32_t sysclk = source == HSE ? HSE_HZ : HSI_HZ;
    if (source == PLL) {
        sysclk = lround(vco(rcc) / (2 * (rcc->pllcfgr >> 16 & 3) + 2));
    }
    rcc->cfgr = (value & ~0xCU) | source << 2;
    set_hclk(chip, sysclk >> ahb_shift[value >> 4 & 15]);
    uint32_t apb1 = apb_clock(chip, value >> 10);
    if (apb1 != rcc->apb1 && chip->usart.sent != NEVER) {
        refuse(chip, "the clock of USART2 changes in the middle of a byte: wait for TC");
    }
    rcc->apb1 = apb1;
    rcc_check_limits(chip);
}

static void write_gate(struct chip *chip, uint32_t offset, uint32_t value)
{
    struct rcc *rcc = &chip->rcc;
    uint32_t changed = value ^ GATE(rcc, offset);
    GATE(rcc, offset) = value;
    rcc->fresh_gate = offset;
    rcc->fresh_bits = changed & value;
    rcc->fresh_cycle = chip->status.cycles;
    chip->remap |= offset == AHB1ENR && (changed & BIT(CCM_GATE));
    if (offset == APB1RSTR && (value & BIT(USART2_GATE))) {
        usart_reset(chip);
    }
    if (offset == AHB2RSTR && (value & BIT(RNG_GATE))) {
        rng_reset(chip);
    }
}

uint32_t rcc_read(struct chip *chip, uint32_t offset)
{
    struct rcc *rcc = &chip->rcc;
    rcc->fresh_bits = 0;
    switch (offset) {
    case CR:
        return rcc->cr | is_ready(chip, HSI) << 1 | is_ready(chip, HSE) << 17 |
               is_ready(chip, PLL) << 25;
    case PLLCFGR:
        return rcc->pllcfgr;
    case CFGR:
        return rcc->cfgr;
    case CSR:
        return rcc->csr | (rcc->csr & LSION) << 1;
    default:
        if (offset - FIRST_GATE < sizeof rcc->gates) {
            return GATE(rcc, offset);
        }
        refuse_register(chip, "RCC", offset);
        return 0;
    }
}

void rcc_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (offset == CR) {
        write_cr(chip, value);
    } else if (offset == PLLCFGR) {
        write_pllcfgr(chip, value);
    } else if (offset == CFGR) {
        write_cfgr(chip, value);
    } else if (offset == CSR) {
        chip->rcc.csr = (value & RMVF ? 0 : chip->rcc.csr & ~LSION) | (value & LSION);
    } else if (offset - FIRST_GATE < sizeof chip->rcc.gates) {
        write_gate(chip, offset, value);
    } else {
        refuse_register(chip, "RCC", offset);
    }
}

/* PWR_CSR, at offset 4, has VOSRDY where PWR_CR has VOS. */
uint32_t pwr_read(struct chip *chip, uint32_t offset)
{
    if (offset > 4) {
        refuse_register(chip, "PWR", offset);
    }
    return offset ? VOS : chip->rcc.pwr_cr;
}

void pwr_write(struct chip *chip, uint32_t offset, uint32_t value)
{
    if (offset) {
        refuse_register(chip, "PWR", offset);
        return;
    }
    chip->rcc.pwr_cr = value;
    rcc_check_limits(chip);
}
