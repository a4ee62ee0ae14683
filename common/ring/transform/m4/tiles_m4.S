/* Contracts in tiles.h, portable twins in tiles_portable.c.
 *
 * A transposition is five stages, in any order, each of which swaps bits between rows that lie 16,
 * 8, 4, 2 or 1 apart. A coarse pass does three of them on eight rows at a time. The others are done
 * on neighbouring rows, by the pass that also rotates and files the columns where there is one.
 * Work:   r4-r11 rows   r12 temporary   lr the end of a loop
 * Stack:  40 bytes. No FPU registers.
 * Timing: branches on pointers and the count only. */
#include "asm.inc"
#include "delta_swap.inc"

#define ROW 4
#define POINT 52
#define TILE 128

.macro swap first, second, shift
    delta_swap \first, \second, \shift, (0xFFFFFFFF / ((1 << \shift) + 1)), r12
.endm

/* Loads or stores rows that lie `stride` bytes apart. */
.macro rows operation, base, stride, registers:vararg
    .set    offset, 0
    .irp    register, \registers
    \operation\().w \register, [\base, #offset]
    .set    offset, offset + \stride
    .endr
.endm

/* The stages 2 * shift and shift, on four rows. */
.macro two_stages a, b, c, d, shift
    swap    \a, \c, (2 * \shift)
    swap    \b, \d, (2 * \shift)
    swap    \a, \b, \shift
    swap    \c, \d, \shift
.endm

/* The stages 16, 8 and 4 of a tile, whose rows lie `out_row` and `in_row` bytes apart. Leaves both
 * pointers, which may be one register, four rows further. */
.macro coarse_pass out, out_row, in, in_row
    add.w   lr, \in, #4 * \in_row
    .balign 4
8:  rows    ldr, \in, (4 * \in_row), r5, r6, r7, r12, r8, r9, r10, r11
    swap_halves r4, r5, r8
    swap_halves r5, r6, r9
    swap_halves r6, r7, r10
    swap_halves r7, r12, r11
    two_stages r4, r5, r6, r7, 4
    two_stages r8, r9, r10, r11, 4
    rows    str, \out, (4 * \out_row), r4, r5, r6, r7, r8, r9, r10, r11
    adds    \in, #\in_row
    .ifnc   \in, \out
    adds    \out, #\out_row
    .endif
    cmp     \in, lr
    bne     8b
.endm

/* The stages 2 and 1, in place, from `tiles` up to lr. Leaves `tiles` there. */
.macro fine_pass tiles
    .balign 4
8:  rows    ldr, \tiles, ROW, r4, r5, r6, r7, r8, r9, r10, r11
    two_stages r4, r5, r6, r7, 1
    two_stages r8, r9, r10, r11, 1
    rows    str, \tiles, ROW, r4, r5, r6, r7, r8, r9, r10, r11
    adds    \tiles, #8 * ROW
    cmp     \tiles, lr
    bne     8b
.endm

/* Rotates within 31 bits. Spoils `turn`. */
.macro rotate word, turn
    umull   \turn, \word, \word, \turn
    orr     \word, \word, \turn, lsr #1
.endm

/* In: r0 tiles   r1 count */
function CBM4_NAME(transpose_tiles)
    save    r3-r11, lr
    add     r2, r0, r1, lsl #7
    mov     r1, r0
1:  coarse_pass r0, ROW, r0, ROW
    adds    r0, #TILE - 4 * ROW
    cmp     r0, r2
    bne     1b
    mov     lr, r2
    fine_pass r1
    restore r3-r11, pc
end_function CBM4_NAME(transpose_tiles)

/* In: r0 tiles   r1 points */
function CBM4_NAME(tiles_from_points)
    save    r3-r11, lr
    mov     r3, r0
    add     r2, r0, #12 * TILE
1:  coarse_pass r0, ROW, r1, POINT
    adds    r0, #TILE - 4 * ROW
    subs    r1, #4 * POINT - 4
    cmp     r0, r2
    bne     1b
    mov     lr, r2
    fine_pass r3
    restore r3-r11, pc
end_function CBM4_NAME(tiles_from_points)

/* In: r0 points   r1 tiles */
function CBM4_NAME(points_from_tiles)
    save    r3-r11, lr
    mov     r2, r1
    add     lr, r1, #12 * TILE
    fine_pass r2
1:  coarse_pass r0, POINT, r1, ROW
    subs    r0, #4 * POINT - 4
    adds    r1, #TILE - 4 * ROW
    cmp     r1, r2
    bne     1b
    restore r3-r11, pc
end_function CBM4_NAME(points_from_tiles)

points  .req r0
tile    .req r1
slots   .req r2
turns   .req r3

/* Rotates and stores two words as the columns j and j + 1. Spoils them and r8-r11. */
.macro store_pair first, second, j
    ldr     r8, [turns, #4 * \j]
    ldr     r9, [turns, #4 * \j + 4]
    rotate  \first, r8
    rotate  \second, r9
    ldrh    r10, [slots, #2 * \j]
    ldrh    r11, [slots, #2 * \j + 2]
    str.w   \first, [points, r10]
    str.w   \second, [points, r11]
.endm

/* In: r0 points   r1 tile   r2 slots   r3 turns */
function CBM4_NAME(store_columns)
    save    r3-r11, lr
    coarse_pass tile, ROW, tile, ROW
    subs    tile, #4 * ROW
    add     lr, tile, #TILE
    .balign 4
1:  rows    ldr, tile, ROW, r4, r5, r6, r7
    two_stages r4, r5, r6, r7, 1
    store_pair r4, r5, 0
    store_pair r6, r7, 2
    adds    tile, #4 * ROW
    adds    slots, #4 * 2
    adds    turns, #4 * 4
    cmp     tile, lr
    bne     1b
    restore r3-r11, pc
end_function CBM4_NAME(store_columns)

/* Without the stage 16, row j ends up as the columns j and j + 16, side by side.
 * In: r0 points   r1 tile   r2 slots   r3 turns */
function CBM4_NAME(store_short_columns)
    save    r3-r11, lr
    add     lr, tile, #2 * ROW
    .balign 4
1:  rows    ldr, tile, (2 * ROW), r4, r5, r6, r7, r8, r9, r10, r11
    swap    r4, r8, 8
    swap    r5, r9, 8
    swap    r6, r10, 8
    swap    r7, r11, 8
    two_stages r4, r5, r6, r7, 2
    two_stages r8, r9, r10, r11, 2
    rows    str, tile, (2 * ROW), r4, r5, r6, r7, r8, r9, r10, r11
    adds    tile, #ROW
    cmp     tile, lr
    bne     1b
    subs    tile, #2 * ROW
    add     lr, tile, #16 * ROW
    .balign 4
2:  .irp    j, 0, 2, 4, 6
    ldr.w   r4, [tile, #\j * ROW]
    ldr.w   r5, [tile, #(\j + 1) * ROW]
    ldr     r8, [turns, #4 * \j]
    ldr     r9, [turns, #4 * \j + 4]
    ldr     r10, [turns, #4 * \j + 64]
    ldr     r11, [turns, #4 * \j + 68]
    swap    r4, r5, 1
    lsrs    r6, r4, #16
    lsrs    r7, r5, #16
    uxth    r4, r4
    uxth    r5, r5
    rotate  r4, r8
    rotate  r5, r9
    rotate  r6, r10
    rotate  r7, r11
    ldrh    r8, [slots, #2 * \j]
    ldrh    r9, [slots, #2 * \j + 2]
    ldrh    r10, [slots, #2 * \j + 32]
    ldrh    r11, [slots, #2 * \j + 34]
    str     r4, [points, r8]
    str     r5, [points, r9]
    str     r6, [points, r10]
    str     r7, [points, r11]
    .endr
    adds    tile, #8 * ROW
    adds    slots, #8 * 2
    adds    turns, #8 * 4
    cmp     tile, lr
    bne     2b
    restore r3-r11, pc
end_function CBM4_NAME(store_short_columns)

/* In: r0 points   r1 tile   r2 slots   r3 turns */
function CBM4_NAME(load_columns)
    save    r3-r11, lr
    subs    slots, #7 * 2
    subs    turns, #7 * 4
    add     lr, tile, #TILE
    .balign 4
1:  .irp    j, 0, 4
    ldrh    r4, [slots, #2 * (7 - \j)]
    ldrh    r5, [slots, #2 * (6 - \j)]
    ldrh    r6, [slots, #2 * (5 - \j)]
    ldrh    r7, [slots, #2 * (4 - \j)]
    ldr     r4, [points, r4]
    ldr     r5, [points, r5]
    ldr     r6, [points, r6]
    ldr     r7, [points, r7]
    ldr     r8, [turns, #4 * (7 - \j)]
    ldr     r9, [turns, #4 * (6 - \j)]
    ldr     r10, [turns, #4 * (5 - \j)]
    ldr     r11, [turns, #4 * (4 - \j)]
    rotate  r4, r8
    rotate  r5, r9
    rotate  r6, r10
    rotate  r7, r11
    two_stages r4, r5, r6, r7, 1
    str     r4, [tile, #\j * ROW]
    str     r5, [tile, #(\j + 1) * ROW]
    str     r6, [tile, #(\j + 2) * ROW]
    str     r7, [tile, #(\j + 3) * ROW]
    .endr
    subs    slots, #8 * 2
    subs    turns, #8 * 4
    adds    tile, #8 * ROW
    cmp     tile, lr
    bne     1b
    subs    tile, #TILE
    coarse_pass tile, ROW, tile, ROW
    restore r3-r11, pc
end_function CBM4_NAME(load_columns)
