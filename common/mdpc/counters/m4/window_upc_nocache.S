/* window_upc, window_upc_last: contracts in window_upc.h. Their portable twin is the whole
 * of sparse_count() in sparse_count_portable.c.
 * In:     r0 records   r1 start   r2 syndrome   r3 plan   [sp] favoured
 * Work:   all registers, as windows.inc and then upc.inc name them
 * Stack:  72 bytes. No FPU registers.
 * Timing: no branch depends on an argument. The addresses in `syndrome` are secret.
 *
 * The single position starts plane 0. Each pair is added to that by a full adder, whose carry is
 * a row of weight 2. The row takes the place of the plane, which moves on by a word, so that one
 * pointer serves both, and after a batch the plane has reached its own place in the record. */
#include "asm.inc"
#include "upc.inc"
#include "windows.inc"

/* The frame. Both halves of START and R_MINUS_START hold the same number of bits. */
#define START 0
#define R_MINUS_START 4
#define SYNDROME 8
#define TO_PLAN 12   /* from `out` to the word of the plan that is due */
#define BATCH_END 16 /* what `out` is when a batch is complete */
#define RECORDS_END 20
#define BATCH 24
#define SPILL 28
#define FRAME 36
#define FAVOURED (FRAME + 36)

#define FIRST_ROW_BYTES (4 * (COUNT_BATCH_ROWS - COUNT_FIRST_ROWS))

.macro load_frame
    ldr     x_from, [sp, #TO_PLAN]
    ldr     x1, [sp, #START]
    ldr     y0, [sp, #R_MINUS_START]
    ldr     y1, [sp, #SYNDROME]
.endm

/* Opens the windows of the word of the plan in x0. That of position p starts at bit
 * (start + p) mod r, which the halfword instructions work out for two at once. */
.macro open_entry both
    uadd16  x1, x0, x1
    usub16  x0, x0, y0
    sel     x0, x0, x1
    ubfx    x_from, x0, #5, #11
    add.w   x_from, y1, x_from, lsl #2
    .if \both
    lsr.w   y_from, x0, #21
    add.w   y_from, y1, y_from, lsl #2
    .endif
    open_windows \both
.endm

.macro copy_single
    .if .Lleft > 1
    ldr     x0, [x_from, #4 * .Lat]
    ldr     x1, [x_from, #4 * .Lat + 4]
    .else
    ldr.w   x0, [x_from, #4 * .Lat]
    .endif
    shift_x x0
    str.w   x0, [out, #RECORD_BYTES * .Lat]
    .if .Lleft > 1
    shift_x x1
    str.w   x1, [out, #RECORD_BYTES * (.Lat + 1)]
    .endif
.endm

.macro add_pair
    .set .Lrecord, RECORD_BYTES * .Lat
    ldr     x0, [x_from, #4 * .Lat]
    ldr     y0, [y_from, #4 * .Lat]
    ldr.w   old0, [out, #.Lrecord]
    .if .Lleft > 1
    ldr     x1, [x_from, #4 * .Lat + 4]
    ldr     y1, [y_from, #4 * .Lat + 4]
    ldr.w   old1, [out, #.Lrecord + RECORD_BYTES]
    .endif
    .if .Lat > 0
    str.w   late, [out, #.Lrecord - RECORD_BYTES]
    .endif
    shift_x x0
    shift_y y0
    eors    x0, y0
    eors    y0, old0
    eors    old0, x0
    orrs    y0, x0
    str.w   old0, [out, #.Lrecord + 4]
    .if .Lleft > 1
    shift_x x1
    shift_y y1
    eors    y0, old0
    eors    x1, y1
    str.w   y0, [out, #.Lrecord]
    eor.w   y1, y1, old1
    eor.w   old1, old1, x1
    orr.w   y1, y1, x1
    str.w   old1, [out, #.Lrecord + RECORD_BYTES + 4]
    eor.w   late, y1, old1
    .else
    eor.w   y0, y0, old0
    str.w   y0, [out, #.Lrecord]
    .endif
    .if .Lleft == 2
    str.w   late, [out, #.Lrecord + RECORD_BYTES]
    .endif
.endm

.macro piece name, words
function \name
    save    r4-r11, lr
    lsls    r1, #5
    movw    y0, #RING_R
    subs    y0, r1
    pkhbt   x1, r1, r1, lsl #16
    pkhbt   y0, y0, y0, lsl #16
    adds    y1, r2, #4
    add.w   r8, out, #PLANE_BYTES(0)
    movw    r9, #RECORD_BYTES * \words
    add     r9, out
    mov.w   r10, #0
    adds    out, #FIRST_ROW_BYTES
    subs    r7, r3, out
    reserve FRAME
    stm     sp, {r4-r10}
    ldr.w   x0, [r3, #4 * (RING_D / 2)]
    .balign 4
    open_entry 0
    over_words copy_single, \words, 16, RECORD_BYTES, SPILL, 0
    b.w     2f

    .balign 4
1:  open_entry 1
    over_words add_pair, \words, 32, RECORD_BYTES, SPILL, 4
    /* At the end of the last batch this reads the single position, which goes unused. */
2:  load_frame
    ldr     old0, [sp, #BATCH_END]
    ldr     x0, [out, x_from]
    cmp     out, old0
    bne.w   1b

    subs    out, #PLANE_BYTES(0)
    adds    x_from, #PLANE_BYTES(0)
    ldr     r2, [sp, #BATCH]
    adds    r3, r2, #1
    str     x_from, [sp, #TO_PLAN]
    str     r3, [sp, #BATCH]
    cmp     r2, #0
    bne.w   3f
    ldr     bonus, [sp, #FAVOURED]
    upc_batch 1, 1, RECORDS_END
    b.w     4f
3:  upc_batch 0, 1, RECORDS_END
4:  ldr     out, [sp, #BATCH_END]
    ldr     r2, [sp, #BATCH]
    subs    out, #PLANE_BYTES(0)
    cmp     r2, #COUNT_BATCHES
    bne.w   2b
    release FRAME
    restore r4-r11, pc
end_function \name
.endm

    .set .Llast_words, (RING_WORDS - 1) % COUNT_PIECE_WORDS + 1
    .set .Lpiece_words, COUNT_PIECE_WORDS
    piece   CBM4_NAME(window_upc), .Lpiece_words
    piece   CBM4_NAME(window_upc_last), .Llast_words
