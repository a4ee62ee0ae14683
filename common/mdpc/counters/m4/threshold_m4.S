/* threshold_compare: contract in threshold.h, portable twin in threshold_portable.c.
 * In:     r0 at_least   r1 records   r2 words   r3 complement   [sp] favoured
 * Work:   r4-r7 even planes   r8-r11 odd planes   r2 carry   r12, lr pointers
 * Stack:  36 bytes. No FPU registers.
 * Timing: the only branch is on `words`. Bits of `complement` choose between two ALU instructions.
 *
 * An IT after a 16-bit instruction is free, which is why the even planes have low registers. */
#include "asm.inc"

at_least   .req r0
records    .req r1
carry      .req r2
complement .req r3
favoured   .req r12
end        .req lr

.macro load_plane plane, register
    .if \plane < COUNT_PLANES
    ldr.w   \register, [records, #4 * (COUNT_BATCH_ROWS + \plane)]
    .endif
.endm

/* Takes the carry through two planes, whose bits of the complement are in N and C. */
.macro carry_through plane, even, odd
    .if \plane < COUNT_PLANES
    .if \plane == 0
    tst.w   complement, complement, lsl #31
    .else
    lsls    r4, complement, #31 - \plane
    .endif
    ite     mi
    orrmi   carry, \even
    andpl   carry, \even
    .endif
    .if \plane + 1 < COUNT_PLANES
    ite     cs
    orrcs   carry, carry, \odd
    andcc   carry, carry, \odd
    .endif
.endm

function CBM4_NAME(threshold_compare)
    ldr.w   favoured, [sp]
    save    r4-r11, lr
    add.w   end, at_least, r2, lsl #2
    orr.w   complement, complement, #1 << 31 /* lets TST pass a bit to N */
1:  load_plane 0, r4
    load_plane 1, r8
    load_plane 2, r5
    load_plane 3, r9
    load_plane 4, r6
    load_plane 5, r10
    load_plane 6, r7
    load_plane 7, r11
#if COUNT_BONUS % 2
    ldr     carry, [favoured], #4
#else
    mov.w   carry, #0
#endif
    carry_through 0, r4, r8
    carry_through 2, r5, r9
    carry_through 4, r6, r10
    carry_through 6, r7, r11
    .balign 4
    str     carry, [at_least], #4
    adds    records, #4 * COUNT_RECORD_WORDS
    cmp     at_least, end
    bne     1b
    restore r4-r11, pc
end_function CBM4_NAME(threshold_compare)
