/* windows_add, windows_add_last: contracts in windows.h. Their portable twin is the whole of
 * sparse_add_product() in sparse_portable.c.
 * In:     r0 sum   r1 start   r2 dense   r3 seam   [sp] plan   [sp, #4] count
 * Work:   all registers, as windows.inc names them
 * Stack:  64 bytes. No FPU registers.
 * Timing: branches depend on `count` only. The addresses in `dense` and `seam` are secret. */
#include "asm.inc"
#include "windows.inc"

/* The frame. Both halves of START and START_PLUS_R hold the same number of bits. */
#define START 0
#define START_PLUS_R 4
#define DENSE 8
#define SEAM 12
#define NEXT 16
#define SINGLE 20
#define SPILL 24
#define FRAME 28
#define ARGUMENTS (FRAME + 36)

/* Points `from` at the second word of the window whose first bit is in that half of x0. */
.macro locate from, half
    ubfx    \from, x0, #\half + 5, #11
    cmp     \from, old0
    ite     lo
    addlo.w \from, y0, \from, lsl #2
    addhs.w \from, y1, \from, lsl #2
.endm

.macro load_frame
    ldr     x_from, [sp, #NEXT]
    ldr     x0, [sp, #START]
    ldr     x1, [sp, #START_PLUS_R]
    ldr     y0, [sp, #DENSE]
    ldr     y1, [sp, #SEAM]
    ldr     y_from, [sp, #SINGLE]
    ldr.w   old1, [x_from]
.endm

/* Opens the windows of the word of the plan in old1. That of position p starts at bit
 * (start - p) mod r, which the halfword instructions work out for two at once. */
.macro open_entry both
    movw    old0, #WINDOW_SEAM_START
    usub16  x1, x1, old1
    usub16  x0, x0, old1
    sel     x0, x0, x1
    locate  x_from, 0
    .if \both
    locate  y_from, 16
    .endif
    open_windows \both
.endm

.macro add_pair
    ldr     x0, [x_from, #4 * .Lat]
    ldr     y0, [y_from, #4 * .Lat]
    ldr.w   old0, [out, #4 * .Lat]
    .if .Lleft > 1
    ldr     x1, [x_from, #4 * .Lat + 4]
    ldr     y1, [y_from, #4 * .Lat + 4]
    ldr.w   old1, [out, #4 * .Lat + 4]
    .endif
    .if .Lat > 0
    str.w   late, [out, #4 * .Lat - 4]
    .endif
    shift_x x0
    shift_y y0
    eors    old0, x0
    eors    old0, y0
    .if .Lleft > 1
    shift_x x1
    shift_y y1
    str     old0, [out, #4 * .Lat]
    eors    x1, y1
    eor.w   late, old1, x1
    .else
    str.w   old0, [out, #4 * .Lat]
    .endif
    .if .Lleft == 2
    str.w   late, [out, #4 * .Lat + 4]
    .endif
.endm

/* y_scale is the mask of the single position. */
.macro add_single
    ldr     x0, [x_from, #4 * .Lat]
    ldr     y0, [out, #4 * .Lat]
    .if .Lleft > 1
    ldr     x1, [x_from, #4 * .Lat + 4]
    ldr     y1, [out, #4 * .Lat + 4]
    .endif
    shift_x x0
    and.w   x0, x0, y_scale
    eors    y0, x0
    str     y0, [out, #4 * .Lat]
    .if .Lleft > 1
    shift_x x1
    and.w   x1, x1, y_scale
    eors    y1, x1
    str     y1, [out, #4 * .Lat + 4]
    .endif
.endm

.macro piece name, words
function \name
    save    r4-r11, lr
    reserve FRAME
    add.w   out, r0, r1, lsl #2
    lsls    r1, #5
    movw    r4, #RING_R
    add     r4, r1
    pkhbt   r1, r1, r1, lsl #16
    pkhbt   r4, r4, r4, lsl #16
    adds    r5, r2, #4
    movw    r6, #4 * (WINDOW_SEAM_START - 1)
    subs    r6, r3, r6
    ldrd    r7, r8, [sp, #ARGUMENTS]
    lsr.w   r8, r8, #1
    add.w   r8, r7, r8, lsl #2
    stm     sp, {r1, r4-r8}
    b.w     2f

    .balign 4
1:  adds    x_from, #4
    str     x_from, [sp, #NEXT]
    open_entry 1
    over_words add_pair, \words, 32, 4, SPILL, 0
2:  load_frame
    cmp     x_from, y_from
    bne.w   1b

    .balign 4
    open_entry 0
    asr.w   y_scale, old1, #31
    over_words add_single, \words, 8, 4, SPILL, 0
    release FRAME
    restore r4-r11, pc
end_function \name
.endm

    .set .Llast_words, (RING_WORDS - 1) % WINDOW_PIECE_WORDS + 1
    .set .Lpiece_words, WINDOW_PIECE_WORDS
    piece   CBM4_NAME(windows_add), .Lpiece_words
    piece   CBM4_NAME(windows_add_last), .Llast_words
