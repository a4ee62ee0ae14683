#include "asm.inc"

/* dual_basis_butterflies: contract in dual_basis.h, portable twin in dual_basis_portable.c.
 *
 * The sequence of each `high` element is extended in registers and stored in the frame. A window is
 * m words of it, and the product is the sum of one window for each bit of the twiddle. They are
 * listed once per call, and summed by halves, since m sums would leave no register to load into.
 * Two things shorten the list. The lowest bit only exchanges the two outputs. For m = 13, the sums
 * of neighbours in the sequence come cheaply, and one window of those stands for two adjacent bits.
 *
 * In:     r0 arrays   r1 count   r2 twiddle
 * Work:   all registers
 * Stack:  208 bytes for m = 12, 288 for m = 13. No FPU registers.
 * Timing: branches and addresses depend on the pointers, the count and the public twiddle. */

#define ELEMENT  (4 * MCE_M)
#define SEQUENCE 0                      /* 2m - 1 words */
#if MCE_FIELD_POLY == 0x1009
#define MOST_WINDOWS 11
#define LIST     92
#elif MCE_FIELD_POLY == 0x201B
#define MOST_WINDOWS 6
#define PAIRS    100                    /* 2m - 2 sums of neighbours */
#define LIST     196
#else
#error "no recurrence for this modulus"
#endif
/* The list is read from its end down to its first word, which is `new_low`. */
#define NEW_LOW  LIST
#define NEW_HIGH (LIST + 4 + 4 * MOST_WINDOWS)
#define LOW      (NEW_HIGH + 4)
#define HIGH     (NEW_HIGH + 8)
#define END      (NEW_HIGH + 12)        /* of `new_high` */
#define FIRST    (NEW_HIGH + 16)        /* the window at the end of the list */
#define ENTRIES  (NEW_HIGH + 20)        /* where each half enters its unrolled sum */
#define FRAME    (NEW_HIGH + 28 + 4 * (13 - MCE_M))

window .req r12

/* Every instruction of the loop is wide, so that all are word-aligned. */
.macro each op, base, offset, registers:vararg
    .set    word, \offset
  .irp reg, \registers
    \op     \reg, [\base, #word]
    .set    word, word + 4
  .endr
.endm

.macro xor_pairs a, b, rest:vararg
    eor.w   \a, \a, \b
  .ifnb \rest
    xor_pairs \rest
  .endif
.endm

/* r0-r5 ^= six words at `base` + `offset`. Also loads `next` from `slot` of the frame. */
.macro add_6 base, offset, next, slot
    each    ldr.w, \base, \offset, r6, r7, r8, r9, r10, r11
    ldr.w   \next, [sp, #\slot]
    xor_pairs r0, r6, r1, r7, r2, r8, r3, r9, r4, r10, r5, r11
.endm

/* The same for r0-r6 and seven words. */
.macro add_7 base, offset, next, slot
    each    ldr.w, \base, \offset, r7, r8, r9, r10
    xor_pairs r0, r7, r1, r8, r2, r9, r3, r10
    each    ldr.w, \base, \offset + 16, r7, r8, r9
    ldr.w   \next, [sp, #\slot]
    xor_pairs r4, r7, r5, r8, r6, r9
.endm

/* The butterfly on `words` planes from byte `offset` on. It leaves `new_low` in r12 and `new_high`
 * in lr, and the sums for `new_high` in their registers. */
.macro half number, words, offset, sums:vararg
    each    ldr.w, r11, \offset, \sums
    ldr.w   lr, [sp, #ENTRIES + 4 * \number]
    ldr.w   window, [sp, #FIRST]
    bx      lr
    nop
    .set    slot, MOST_WINDOWS - 1
  .rept MOST_WINDOWS
    add_\words window, \offset, window, LIST + 4 * slot
    .set    slot, slot - 1
  .endr
.Lsummed\number:
    each    str.w, r12, \offset, \sums
    add_\words sp, \offset, lr, NEW_HIGH
.endm

/* Stores where to enter a half, for the r1 windows of `words` words each. r4 is .Lanchor. */
.macro store_entry number, words
    movs    r0, #4 * (2 * \words + 1)
    movw    r3, #:lower16:(.Lsummed\number - .Lanchor + 1) /* clang's addw takes no label */
    add.w   r3, r3, r4
    mls     r3, r0, r1, r3
    str     r3, [sp, #ENTRIES + 4 * \number]
.endm

function CBM4_NAME(dual_basis_butterflies)
    save    r4-r11, lr
    reserve FRAME
    ldm     r0!, {r4-r7}
    lsrs    r2, #1
    bcc     1f
    mov     r0, r4
    mov     r4, r5
    mov     r5, r0
1:  movs    r0, #ELEMENT
    mla     r8, r0, r1, r5
    add     r0, sp, #NEW_HIGH
    stm     r0, {r5-r8}
    add     r0, sp, #LIST

    /* Bit j of r2 stands for window j + 1. r4 is always the last entry, and not stored yet. */
    movs    r1, #0
    add     r5, sp, #SEQUENCE + 4 * 32
    mov     r6, #0x80000000
    cbnz    r2, 2f
    mov     r5, sp                      /* no window: add any twice */
    stm     r0!, {r4, r5}
    mov     r4, sp
    movs    r1, #2
    b       4f
2:  stm     r0!, {r4}
    adds    r1, #1
    clz     r3, r2
    sub     r4, r5, r3, lsl #2
    lsr     r7, r6, r3
#if MCE_M == 13
    tst     r2, r7, lsr #1
    beq     3f
    orr     r7, r7, r7, lsr #1
    adds    r4, #PAIRS - SEQUENCE - 4
#endif
3:  eors    r2, r7
    bne     2b
4:  str     r4, [sp, #FIRST]
    adr     r4, .Lanchor
    store_entry 0, 6
    store_entry 1, (MCE_M - 6)
    ldr     lr, [sp, #HIGH]

    .balign 4
.Lanchor:
#if MCE_M == 12
    ldm     lr!, {r0-r11}
    str.w   lr, [sp, #HIGH]
    add.w   lr, sp, #SEQUENCE + ELEMENT
    stm     sp, {r0-r11}
    xor_pairs r0, r3, r1, r4, r2, r5, r3, r6, r4, r7, r5, r8, r6, r9, r7, r10, r8, r11
    xor_pairs r9, r0, r10, r1
    stm     lr, {r0-r10}
#else
    /* With u_i = w_i + w_(i+1), the recurrence is w_(i+13) = u_i + u_(i+3). */
    ldm     lr!, {r0-r12}
    str.w   lr, [sp, #HIGH]
    add.w   lr, sp, #PAIRS
    stm     sp, {r0-r12}
    xor_pairs r0, r1, r1, r2, r2, r3, r3, r4, r4, r5, r5, r6, r6, r7, r7, r8, r8, r9, r9, r10
    xor_pairs r10, r11, r11, r12
    stm     lr!, {r0-r11}
    xor_pairs r0, r3, r1, r4, r2, r5, r3, r6, r4, r7, r5, r8, r6, r9, r7, r10, r8, r11
    each    str.w, sp, SEQUENCE + ELEMENT, r0, r1, r2
    xor_pairs r12, r0, r0, r1, r1, r2, r2, r3, r9, r12, r10, r0, r11, r1
    each    str.w, sp, SEQUENCE + ELEMENT + 12, r3, r4, r5, r6, r7, r8, r9, r10, r11
    xor_pairs r3, r4, r4, r5, r5, r6, r6, r7, r7, r8, r8, r9, r9, r10, r10, r11
    each    str.w, lr, 0, r12, r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10
#endif
    ldr.w   r11, [sp, #LOW]
    half    0, 6, 0, r0, r1, r2, r3, r4, r5
    each    str.w, lr, 0, r0, r1, r2, r3, r4, r5
    ldr.w   r11, [sp, #LOW]
#if MCE_M == 12
    half    1, 6, 24, r0, r1, r2, r3, r4, r5
    each    str.w, lr, 24, r0, r1, r2, r3, r4, r5
#else
    half    1, 7, 24, r0, r1, r2, r3, r4, r5, r6
    each    str.w, lr, 24, r0, r1, r2, r3, r4, r5, r6
#endif
    add.w   r0, r12, #ELEMENT
    add.w   r1, lr, #ELEMENT
    ldr.w   r2, [sp, #LOW]
    ldr.w   lr, [sp, #HIGH]
    ldr.w   r3, [sp, #END]
    add.w   r2, r2, #ELEMENT
    str.w   r0, [sp, #NEW_LOW]
    each    str.w, sp, NEW_HIGH, r1, r2
    cmp.w   r1, r3
    bne.w   .Lanchor
    release FRAME
    restore r4-r11, pc
end_function CBM4_NAME(dual_basis_butterflies)

/* dual_basis_traces: contract in dual_basis.h, portable twin in dual_basis_portable.c.
 * In:     r0 out   r1 values   r2 weights
 * Work:   r0-r2 planes of the weights   r3 one more than the lane of the first of four points
 *         r4-r7 their traces   r8-r10 planes of the values   r11 the end of the weights
 *         r12 values   lr weights
 * Stack:  40 bytes. No FPU registers.
 * Timing: fixed. Secret flags only steer register arithmetic. */
.macro add_plane weight, plane
    lsrs    \weight, r3
    it      cs
    eorcs   r4, \plane
  .irp trace, r5, r6, r7
    lsrs    \weight, \weight, #1
    it      cs
    eorcs   \trace, \plane
  .endr
.endm

function CBM4_NAME(dual_basis_traces)
    save    r0, r4-r11, lr
    add     r11, r2, #4 * ELEMENT
    mov     r12, r1
    movs    r3, #1
1:  sub     lr, r11, #4 * ELEMENT
  .irp trace, r4, r5, r6, r7
    movs    \trace, #0
  .endr
    .balign 4
2:
  .irp offset, 0, 12, 24, 36
    each    ldr.w, r12, \offset, r8, r9, r10
    each    ldr.w, lr, \offset, r0, r1, r2
    add_plane r0, r8
    add_plane r1, r9
    add_plane r2, r10
  .endr
#if MCE_M == 13
    ldr.w   r8, [r12, #48]
    ldr.w   r0, [lr, #48]
    add_plane r0, r8
#endif
    add     r12, #ELEMENT
    add     lr, #ELEMENT
    cmp     lr, r11
    bne     2b
    ldr     r0, [sp]
    stm     r0!, {r4-r7}
    str     r0, [sp]
    adds    r3, #4
    cmp     r3, #33
    bne     1b
    restore r0, r4-r11, pc
end_function CBM4_NAME(dual_basis_traces)
