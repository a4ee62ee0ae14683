/* Goes through the exception model, and prints what it sees as lines of a name and a word. It uses
 * nothing that QEMU's STM32F405 lacks. */
#include "../firmware/runtime.h"

#define ISER REG(0xE000E100)
#define ICSR REG(0xE000ED04)
#define SCR REG(0xE000ED10)
#define CCR REG(0xE000ED14)
#define SHPR2 REG(0xE000ED1C)
#define SHPR3 REG(0xE000ED20)
#define HFSR REG(0xE000ED2C)
#define MMFAR REG(0xE000ED34)
#define BFAR REG(0xE000ED38)
#define MPU_CTRL REG(0xE000ED94)
#define MPU_RBAR REG(0xE000ED9C)
#define MPU_RASR REG(0xE000EDA0)
#define STIR REG(0xE000EF00)
#define FPCCR REG(0xE000EF34)
#define FPCAR REG(0xE000EF38)
#define FPDSCR REG(0xE000EF3C)

#define STACK_TOP 0x20010000U
#define DATA 0x20008000U
#define ONE 0x3F800000U
#define BARRIER() __asm__ volatile("dsb\n isb" ::: "memory")
#define SVC() __asm__ volatile("svc 0" ::: "memory")
#define GET(name)                                         \
    ({                                                    \
        uint32_t value;                                   \
        __asm__ volatile("mrs %0, " #name : "=r"(value)); \
        value;                                            \
    })
#define SET(name, value) __asm__ volatile("msr " #name ", %0\n isb" ::"r"(value) : "memory")

enum { NPRIV = 1, SPSEL = 2, FPCA = 4 };
enum { NMI = 2, HARD_FAULT, MEMORY_FAULT, BUS_FAULT, USAGE_FAULT, SVCALL = 11, PENDSV = 14 };
enum { PRIVILEGED_ONLY = 1 << 24, READ_WRITE = 3 << 24, READ_ONLY = 6 << 24, XN = 1 << 28 };
enum { LR = 5, PC, XPSR, S0 }; /* in a frame */

static void (*vectors[128])(void) __attribute__((aligned(512)));
static const char *volatile scene;
static void (*volatile action)(uint32_t *frame); /* of the next handler that is no fault's */
static volatile uint32_t order, exc_return;
static volatile uint32_t escape; /* where the next fault's handler returns to, if not 0 */

static void print(const char *text)
{
    while (*text) {
        put(*text++);
    }
}

static void show(const char *name, uint32_t value)
{
    print(scene);
    put('.');
    print(name);
    put(' ');
    for (int shift = 28; shift >= 0; shift -= 4) {
        put("0123456789abcdef"[value >> shift & 15]);
    }
    put('\n');
}

/* Notes the exceptions in the order of their coming. A fault is shown, and its instruction skipped.
 * Returns the EXC_RETURN to leave by. */
__attribute__((used)) static uint32_t handle(uint32_t *frame, uint32_t lr)
{
    uint32_t number = GET(ipsr);
    order = order << 8 | number;
    exc_return = lr;
    if (number < HARD_FAULT || number > USAGE_FAULT) {
        void (*step)(uint32_t *) = action;
        action = 0;
        if (step) {
            step(frame);
        }
        return step ? exc_return : lr;
    }
    uint32_t cfsr = CFSR;
    show("fault", number);
    show("cfsr", cfsr);
    if (cfsr & 0x8080) {
        show("address", cfsr & 0x80 ? MMFAR : BFAR);
    }
    CFSR = cfsr;
    if (cfsr & 0x38) { /* a frame that the MPU had refused */
        MPU_CTRL = 0;
        BARRIER();
    }
    if (escape) {
        frame[PC] = escape & ~1U;
        frame[XPSR] = BIT(24);
        escape = 0;
    } else if (cfsr & 1) {
        frame[PC] = frame[LR] & ~1U;
    } else if (cfsr & BIT(18)) {
        return 0xFFFFFFFD;
    } else if (cfsr & ~8U) {
        frame[PC] += *(const uint16_t *)frame[PC] >= 0xE800 ? 4 : 2;
    }
    return lr;
}

__attribute__((naked)) static void entry(void)
{
    __asm__("tst lr, #4\n ite eq\n mrseq r0, msp\n mrsne r0, psp\n mov r1, lr\n bl handle\n bx r0");
}

static void begin(const char *name)
{
    scene = name;
    order = 0;
}

static void give_privilege(uint32_t *frame)
{
    (void)frame;
    SET(control, 0);
}

static void regain_privilege(void)
{
    action = give_privilege;
    SVC();
}

static void show_entry(uint32_t *frame)
{
    show("exc_return", exc_return);
    show("control", GET(control));
    show("icsr", ICSR);
    show("shcsr", SHCSR);
    show("realigned", frame[XPSR] >> 9 & 1);
    show("depth", (frame[0] - (uint32_t)frame));
    frame[0] = 42;
}

static void pend_pendsv(uint32_t *frame)
{
    (void)frame;
    ICSR = BIT(28);
    BARRIER();
    show("icsr", ICSR);
}

static void stacks(void)
{
    begin("svc");
    action = show_entry;
    register uint32_t r0 __asm__("r0");
    __asm__ volatile("mov r1, sp\n bic r0, r1, #7\n sub r0, #4\n mov sp, r0\n svc 0\n mov sp, r1"
                     : "=r"(r0)::"r1", "memory");
    show("result", r0);
    show("control_after", GET(control));

    begin("pendsv");
    SHPR3 = 0x00F00000;
    action = pend_pendsv;
    SVC();
    show("order", order);

    begin("basepri");
    SET(basepri, 0x50);
    ICSR = BIT(28);
    BARRIER();
    SET(control, SPSEL | NPRIV);
    show("masked", order);
    regain_privilege();
    SET(basepri, 0);
    show("order", order);

    begin("masked_svc");
    SET(primask, 1);
    SVC();
    SET(primask, 0);
    show("hfsr", HFSR);
}

static void mask_all(uint32_t *frame)
{
    (void)frame;
    __asm__ volatile("cpsid f" ::: "memory");
    show("in_handler", GET(faultmask));
}

static void pend_nmi(uint32_t *frame)
{
    (void)frame;
    uint32_t outer = exc_return;
    ICSR = BIT(31);
    BARRIER();
    show("nested_return", exc_return);
    exc_return = outer;
}

static void spoil_return(uint32_t *frame)
{
    (void)frame;
    exc_return = 0xFFFFFFF5;
}

static void priorities(void)
{
    begin("nmi");
    SET(faultmask, 1);
    ICSR = BIT(31);
    BARRIER();
    show("faultmask", GET(faultmask));
    SET(faultmask, 0);
    action = pend_nmi;
    SVC();
    show("order", order);

    begin("faultmask");
    SET(control, SPSEL | NPRIV);
    action = mask_all;
    SVC();
    regain_privilege();
    show("after", GET(faultmask));

    begin("bad_return");
    action = spoil_return;
    __asm__ volatile("push {r4}\n mrs r4, msp\n svc 0\n msr msp, r4\n pop {r4}" ::: "memory");

    begin("exclusive");
    uint32_t failed = 0;
    __asm__ volatile("ldrex %0, [%1]\n svc 0\n strex %0, %1, [%1]"
                     : "=&r"(failed)
                     : "r"(DATA)
                     : "memory");
    show("failed", failed);
}

static void privilege(void)
{
    begin("user_scb");
    ISER = BIT(3);
    CCR |= BIT(1);
    SET(control, SPSEL | NPRIV);
    VTOR = 0;
    begin("user_stir");
    STIR = 3;
    BARRIER();
    show("order", order);
    regain_privilege();
    show("vtor_kept", VTOR == (uint32_t)vectors);
}

static void protect(unsigned region, uint32_t base, unsigned size_bits, uint32_t attributes)
{
    MPU_RBAR = base | BIT(4) | region;
    MPU_RASR = attributes | (size_bits - 1) << 1 | 1;
    BARRIER();
}

static void forbid_the_frame(uint32_t *frame)
{
    protect(7, (uint32_t)frame & ~31U, 5, PRIVILEGED_ONLY);
}

__attribute__((naked)) static void overflow(void)
{
    __asm__("mov r2, sp\n adr r0, 1f\n ldr r1, =escape\n str r0, [r1]\n"
            "push {r4, lr}\n mov r4, r2\n ldr r0, =0x20008020\n mov sp, r0\n svc 0\n"
            ".balign 4\n 1: sub r4, #8\n mov sp, r4\n pop {r4, pc}\n .ltorg");
}

static void mpu(void)
{
    REG(DATA) = REG(DATA + 32) = REG(DATA + 0x120) = 0x47702007; /* movs r0, #7; bx lr */
    protect(0, 0, 32, READ_WRITE);
    protect(1, DATA, 5, READ_ONLY | XN);
    protect(2, DATA + 0x100, 8, PRIVILEGED_ONLY | 0x0200);
    protect(3, DATA + 0x1000, 12, 0);
    MPU_CTRL = 1;
    BARRIER();
    begin("read_only");
    REG(DATA + 28) = 0;
    REG(DATA + 36) = 5;
    show("kept", REG(DATA));
    show("beside", REG(DATA + 36));
    begin("whole_page");
    (void)REG(DATA + 0x1404);
    begin("execute_never");
    show("beside", ((uint32_t(*)(void))(DATA + 33))());
    ((void (*)(void))(DATA + 1))();
    begin("ldrt");
    REG(DATA + 0x100) = 1;
    __asm__ volatile("ldrt r0, [%0]" ::"r"(DATA + 0x100) : "r0", "memory");
    begin("under_faultmask");
    SET(faultmask, 1);
    REG(DATA + 0x1000) = 9;
    uint32_t stored = REG(DATA + 0x1000);
    SET(faultmask, 0);
    show("stored", stored);
    REG(DATA + 0x1000) = 10;
    begin("subregion");
    SET(control, SPSEL | NPRIV);
    show("open", REG(DATA + 0x120));
    (void)REG(DATA + 0x140);
    begin("unstacking");
    action = forbid_the_frame;
    SVC();
    regain_privilege();
    MPU_RASR = 0;

    begin("stacking");
    SHPR2 = 0x80000000;
    MPU_CTRL = 1;
    BARRIER();
    overflow();
    show("order", order);

    begin("background");
    protect(0, 0, 30, READ_WRITE);
    protect(4, 0x40000000, 16, READ_WRITE);
    MPU_CTRL = 5;
    BARRIER();
    (void)RCC_CR;
    show("privileged", order);
    SET(control, SPSEL | NPRIV);
    (void)RCC_CR;
    regain_privilege();
    MPU_CTRL = 0;
}

static void use_fpu(uint32_t *frame)
{
    show("exc_return", exc_return);
    show("fpccr", FPCCR & ~BIT(10)); /* QEMU sets this bit of Armv8-M */
    if (FPCCR & 1) {
        show("fpcar", FPCAR - (uint32_t)frame);
    }
    show("saved_before", frame[S0] == ONE);
    uint32_t fpscr = 0;
    __asm__ volatile("vmrs %0, fpscr\n vmov s0, %0" : "=r"(fpscr)::"memory");
    show("fpscr", fpscr);
    show("saved_after", frame[S0] == ONE);
    show("active_after", FPCCR & 1);
    frame[S0 + 1] = 77;
}

static void with_fpu(const char *name, void (*step)(uint32_t *))
{
    begin(name);
    action = step;
    uint32_t s0 = 0;
    uint32_t s1 = 0;
    __asm__ volatile("mov r0, #0\n mov r1, sp\n sub r2, r1, #128\n"
                     "1: str r0, [r2], #4\n cmp r2, r1\n bne 1b\n"
                     "vmov s0, s1, %2, r0\n svc 0\n vmov %0, %1, s0, s1"
                     : "=r"(s0), "=r"(s1)
                     : "r"(ONE)
                     : "r0", "r1", "r2", "cc", "memory");
    show("s0", s0);
    show("s1", s1);
    show("lspact", FPCCR & 1);
}

static void show_return(uint32_t *frame)
{
    (void)frame;
    show("exc_return", exc_return);
}

static void fpu(void)
{
    start_fpu();
    with_fpu("lazy", use_fpu);
    with_fpu("untouched", show_return);
    FPDSCR = BIT(24);
    FPCCR = BIT(31);
    with_fpu("eager", use_fpu);
    FPCCR = 0;
    SET(control, SPSEL);
    with_fpu("unstacked", show_return);
}

static void others(void)
{
    begin("bit_band");
    REG(DATA) = 0x100;
    REG(0x22000000 + 32 * (DATA & 0xFFFFF) + 4 * 19) = 3;
    *(volatile uint8_t *)(0x22000000 + 32 * (DATA & 0xFFFFF) + 4 * 8) = 2;
    show("word", REG(DATA));
    show("bit", REG(0x22000000 + 32 * (DATA & 0xFFFFF) + 4 * 19));

    begin("identity");
    show("mpu_type", REG(0xE000ED90));
    show("pfr1", REG(0xE000ED44));
    show("mvfr0", REG(0xE000EF40));
    show("mvfr1", REG(0xE000EF44));
    show("ictr", REG(0xE000E004));
}

static void scenes(void)
{
    stacks();
    priorities();
    privilege();
    mpu();
    others();
    fpu();
    print("#\n");
    for (;;) {
    }
}

void program(void)
{
    start_uart(417);
    for (unsigned i = 0; i < 128; i++) {
        vectors[i] = entry;
    }
    VTOR = (uint32_t)vectors;
    SHCSR = 0x70000;
    __asm__ volatile("msr psp, %0\n msr control, %1\n isb\n bx %2" ::"r"(STACK_TOP), "r"(SPSEL),
                     "r"(scenes));
}
