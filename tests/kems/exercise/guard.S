/* The parts of core.c that must name registers. */
    .syntax unified
    .thumb

#define CANARY 0x11111111
#define SCRIBBLED_WORDS 128

    .bss
    .balign 4
    .global guard_target
guard_target:
    .space  4
saved:                              /* r4-r11, lr, s16-s31 */
    .space  100
saved_sp:
    .space  4

/* Calls guard_target with the caller's arguments, those on the stack too, and a canary in every
 * register that it must preserve. Not reentrant. */
    .text
    .global guard_call
    .thumb_func
guard_call:
    ldr     r12, =saved
    stmia   r12!, {r4-r11, lr}
    str     sp, [r12, #64]
#ifdef __ARM_FP
    vstmia  r12, {s16-s31}
    .irp    n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    mov     r4, #\n * 0x01010101
    vmov    s\n, r4
    .endr
#endif
    .irp    n, 4, 5, 6, 7, 8, 9, 10, 11
    mov     r\n, #\n * CANARY
    .endr
    ldr     r12, =guard_target
    ldr     r12, [r12]
    blx     r12
    .irp    n, 4, 5, 6, 7, 8, 9, 10, 11
    cmp     r\n, #\n * CANARY
    bne     1f
    .endr
    ldr     r12, =saved
    ldmia   r12!, {r4-r11, lr}
#ifdef __ARM_FP
    .irp    n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vmov    r1, s\n
    cmp     r1, #\n * 0x01010101
    bne     1f
    .endr
    vldmia  r12, {s16-s31}
#endif
    ldr     r1, [r12, #64]
    cmp     sp, r1
    bne     1f
    bx      lr
1:  b       guard_violated

/* The SysTick handler. Overwrites the stack below it, and all that a handler may change. */
    .global guard_tick
    .thumb_func
guard_tick:
    mov     r12, sp
    mvn     r0, #0x5A
    mov     r1, r0
    mov     r2, r0
    mov     r3, r0
    .rept   SCRIBBLED_WORDS / 4
    push    {r0-r3}
    .endr
#ifdef __ARM_FP
    vldmia  sp, {s0-s15}
#endif
    mov     sp, r12
    msr     APSR_nzcvqg, r0
    b       guard_ticked
