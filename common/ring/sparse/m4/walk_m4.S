/* The kernels of walk.h. Their portable twins are in walk_portable.c. */
#include "asm.inc"
#include "walk.inc"

/* walk_add
 * In:     r0 sum   r1 state   r2 stop
 * Work:   all registers, as walk.inc names them
 * Stack:  36 bytes. No FPU registers.
 * Timing: no branch or address depends on `stop`, which decides conditional ALU instructions. */
.macro add_batch a, b, c, d, e, f
    load_window \d, \e, \f
    ldr.w   work0, [out, #4 * .Lat]
    .if .Lleft > 1
    ldr.w   work1, [out, #4 * .Lat + 4]
    .endif
    .if .Lleft > 2
    ldr.w   work2, [out, #4 * .Lat + 8]
    .endif
    shift_window \a, \b, \c, \d, \e, \f
    ittt    vs
    eorvs   work0, \a
    eorvs   work1, work1, \b
    eorvs   work2, work2, \c
    str.w   work0, [out, #4 * .Lat]
    .if .Lleft > 1
    str.w   work1, [out, #4 * .Lat + 4]
    .endif
    .if .Lleft > 2
    str.w   work2, [out, #4 * .Lat + 8]
    .endif
.endm

function CBM4_NAME(walk_add)
    save    r4-r11, lr
    .set .Lwords, RING_WORDS
    over_window add_batch, .Lwords, 4
    restore r4-r11, pc
end_function CBM4_NAME(walk_add)

    .unreq  end

/* walk_leap
 * In:     r0 state   r1 cells
 * Work:   r2-r12, lr a sliding run of one column   r0 its place   r1 where its loop ends
 * Stack:  40 bytes. No FPU registers.
 * Timing: no branch or address depends on `cells`, which decides conditional ALU instructions.
 *
 * A column is the same word of every cell. Along it, each word moves down by four cells if C is
 * set, by two if V is, and by one if GE is. Loops compare with TEQ, which leaves those alone. */
#define CELL_BYTES (4 * WALK_CELL_WORDS)
#define CELLS ((RING_WORDS + WALK_CELL_WORDS - 1) / WALK_CELL_WORDS)
#define LOOP_BYTES (CELLS / WALK_TURN * WALK_TURN * CELL_BYTES)

column .req r0
end    .req r1

.macro load_cell index, word
    .if .Lleft > \index
    ldr.w   \word, [column, #CELL_BYTES * (.Lat + 7 + \index)]
    .endif
.endm

.macro store_cell index, word
    .if .Lleft > \index
    str.w   \word, [column, #CELL_BYTES * (.Lat + \index)]
    .endif
.endm

/* Four cells of the first `cells`. The last word of a batch is stored after the next one's loads,
 * as `late`, since a load straight after a store would wait. */
.macro leap_batch at, cells, a, b, c, d, e, f, g, h, i, j, k, late
    .set .Lat, \at
    .set .Lleft, \cells - \at
    .if .Lleft > 0
    load_cell 0, \h
    load_cell 1, \i
    load_cell 2, \j
    load_cell 3, \k
    .if \at
    store_cell -1, \late
    .endif
    itttt   cs
    movcs   \d, \h
    movcs   \e, \i
    movcs   \f, \j
    movcs   \g, \k
    itttt   vs
    movvs   \b, \d
    movvs   \c, \e
    movvs   \d, \f
    movvs   \e, \g
    sel     \a, \b, \a
    store_cell 0, \a
    sel     \b, \c, \b
    store_cell 1, \b
    sel     \c, \d, \c
    store_cell 2, \c
    sel     \d, \e, \d
    .if .Lleft == 4
    store_cell 3, \d
    .endif
    .endif
.endm

.macro leap_cells cells
    .if \cells > 24
    .error "a leap has at most 24 cells"
    .endif
    .irp at, 0, 12
    leap_batch \at, \cells, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
    leap_batch (\at+4), \cells, r6, r7, r8, r9, r10, r11, r12, lr, r2, r3, r4, r5
    leap_batch (\at+8), \cells, r10, r11, r12, lr, r2, r3, r4, r5, r6, r7, r8, r9
    .endr
.endm

/* Continues the state at r1 with as many words from r0, as ring_wrap() does. */
.macro wrap_words words:vararg
    ldm.w   r0!, {\words}
    .irp word, \words
    umaal   \word, r12, \word, lr
    .endr
    stm.w   r1!, {\words}
.endm

function CBM4_NAME(walk_leap)
    add.w   r2, column, #CELL_BYTES
    save    r2, r4-r11, lr
    sbfx    r3, r1, #0, #1
    uadd8   r3, r3, r3
    lsl.w   r3, r1, #29 - 2
    msr     APSR_nzcvq, r3
    movw    lr, #LOOP_BYTES

1:  add.w   end, column, lr
    .set .Lat, -7
    .set .Lleft, 7
    load_cell 0, r2
    load_cell 1, r3
    load_cell 2, r4
    load_cell 3, r5
    load_cell 4, r6
    load_cell 5, r7
    load_cell 6, r8
    ittt    cs
    movcs   r2, r6
    movcs   r3, r7
    movcs   r4, r8
    it      vs
    movvs   r2, r4
    .set .Lturn, WALK_TURN
2:  leap_cells .Lturn
    add.w   column, column, #.Lturn * CELL_BYTES
    teq     column, end
    bne.w   2b
    .set .Ltail, CELLS % .Lturn
    leap_cells .Ltail
    movw    lr, #LOOP_BYTES
    ldr.w   r2, [sp]
    sub.w   column, column, lr
    add.w   column, column, #4
    teq     column, r2
    bne.w   1b

    sub.w   r0, column, #CELL_BYTES
    movw    r1, #4 * (RING_WORDS - 1)
    add.w   r1, r1, r0
    mov.w   lr, #-1
    lsr.w   lr, lr, #32 - RING_LAST_BITS
    ldr.w   r12, [r1]
    and.w   r12, r12, lr
    .if WALK_WRAP_WORDS != 10 + 10 + 9
    .error "the wrap has another length"
    .endif
    wrap_words r2, r3, r4, r5, r6, r7, r8, r9, r10, r11
    wrap_words r2, r3, r4, r5, r6, r7, r8, r9, r10, r11
    wrap_words r2, r3, r4, r5, r6, r7, r8, r9, r10
    restore r2, r4-r11, pc
end_function CBM4_NAME(walk_leap)
