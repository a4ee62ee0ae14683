/* sort_runs: contract in sort.h, portable twin in sort_portable.c.
 *
 * A pass takes eight words through up to three layers of the network between one load and one
 * store. Its words lie 1, 8 or 64 apart, so that every offset is an immediate. The few layers of
 * stride 512 and above are done one at a time.
 *
 * In:     r0 words   r1 count   r2 log_run
 * Work:   r0-r6, r8 eight words   r7 the difference of a pair   r9-r12 pointers
 * Stack:  60 bytes. No FPU registers.
 * Timing: branches depend on count and log_run. Secret flags only steer register arithmetic. */
#include "asm.inc"

gap     .req r7
up      .req r9     /* walks forwards */
down    .req r10    /* walks backwards, in the first layer of a merge */
limit   .req r11
end     .req r12

#define WORDS   0
#define END     4
#define LOG_RUN 8
#define MERGE   12  /* log2 of the runs being made */
#define LAYER   16
#define FRAME   20

/* Three cycles: the `it` folds into the 16-bit subtraction. */
.macro order a, b
    subs    gap, \a, \b
    itt     hi
    subhi   \a, \a, gap
  .ifc \b, r8
    addhi.w \b, \b, gap             /* wide, to keep the following stores word-aligned */
  .else
    addhi   \b, \b, gap
  .endif
.endm

.macro order4 a, b, c, d, e, f, g, h
    order   \a, \b
    order   \c, \d
    order   \e, \f
    order   \g, \h
.endm

/* The last `layers` layers of a merge of eight; with `mirror`, the first of them is mirrored. */
.macro network layers, mirror
  .if \layers == 3 && \mirror
    order4  r0, r8, r1, r6, r2, r5, r3, r4
  .elseif \layers == 3
    order4  r0, r4, r1, r5, r2, r6, r3, r8
  .endif
  .if \layers == 2 && \mirror
    order4  r0, r3, r1, r2, r4, r8, r5, r6
  .elseif \layers >= 2
    order4  r0, r2, r1, r3, r4, r6, r5, r8
  .endif
    order4  r0, r1, r2, r3, r4, r5, r6, r8
.endm

/* Loads or stores the eight words. Those in the upper half of a mirrored group come from `down`. */
.macro transfer op, stride, layers, mirror
    .set    word, 0
  .irp reg, r0, r1, r2, r3, r4, r5, r6, r8
    .if (word >> (\layers - 1)) & \mirror
    \op     \reg, [down, #4 * \stride * word]
    .else
    \op     \reg, [up, #4 * \stride * word]
    .endif
    .set    word, word + 1
  .endr
.endm

.macro open_pass name
    .balign 4
subroutine \name
    ldrd    up, end, [sp, #WORDS]
.endm

.macro strided_pass name, stride, layers, mirror
    open_pass \name
1:  add     limit, up, #4 * \stride
  .if \mirror
    sub     down, limit, #4
  .endif
2:  transfer ldr.w, \stride, \layers, \mirror
    network \layers, \mirror
    transfer str.w, \stride, \layers, \mirror
  .if \mirror
    sub     down, down, #4
  .endif
    add     up, up, #4
    cmp     up, limit
    bne     2b
    add     up, up, #28 * \stride
    cmp     up, end
    bne     1b
    bx      lr
.endm

/* Those layers of the current merge that have 4, 2 and 1 times `stride`, which is 2^`log`. */
.macro merge_layers stride, log
    ldr     r0, [sp, #MERGE]
    cmp     r0, #\log + 1
    blo     4f
    bhi     1f
    bl      .Lmirror1_\stride
    b       4f
1:  cmp     r0, #\log + 3
    bhs     2f
    bl      .Lmirror2_\stride
    b       4f
2:  bhi     3f
    bl      .Lmirror3_\stride
    b       4f
3:  bl      .Lclean_\stride
4:
.endm

function CBM4_NAME(sort_runs)
    save    r4-r11, lr
    reserve FRAME
    add     r1, r0, r1, lsl #2
    movs    r3, #3
    stm     sp, {r0-r3}
    bl      .Lsort_eights
    b       .Lnext_merge
.Lmerge:
    adds    r0, #1
    str     r0, [sp, #MERGE]
    b       .Lnext_wide_layer
.Lwide_layer:
    subs    r0, #1
    str     r0, [sp, #LAYER]
    bl      .Lsingle_layer
    ldr     r0, [sp, #LAYER]
.Lnext_wide_layer:
    cmp     r0, #9
    bhi     .Lwide_layer
    merge_layers 64, 6
    merge_layers 8, 3
    bl      .Lclean_eights
.Lnext_merge:
    ldrd    r1, r0, [sp, #LOG_RUN]
    cmp     r0, r1
    bne     .Lmerge
    release FRAME
    restore r4-r11, pc

/* The shortest network for eight words has 19 comparators. */
    open_pass .Lsort_eights
1:  ldm     up, {r0-r6, r8}
    order4  r0, r2, r1, r3, r4, r6, r5, r8
    order4  r0, r4, r1, r5, r2, r6, r3, r8
    order4  r0, r1, r2, r3, r4, r5, r6, r8
    order4  r2, r4, r3, r5, r1, r4, r3, r6
    order   r1, r2
    order   r3, r4
    order   r5, r6
    stm     up!, {r0-r6, r8}
    cmp     up, end
    bne     1b
    bx      lr

    open_pass .Lclean_eights
1:  ldm     up, {r0-r6, r8}
    network 3, 0
    stm     up!, {r0-r6, r8}
    cmp     up, end
    bne     1b
    bx      lr

.irp stride, 8, 64
    strided_pass .Lmirror1_\stride, \stride, 1, 1
    strided_pass .Lmirror2_\stride, \stride, 2, 1
    strided_pass .Lmirror3_\stride, \stride, 3, 1
    strided_pass .Lclean_\stride, \stride, 3, 0
.endr

/* The layer of stride 2^r0, four comparators a turn. lr is the stride in bytes. */
.macro single_layer mirror
1:  add     limit, up, lr
    add     down, up, lr, lsl #\mirror
2:  ldm     up, {r0-r3}
  .if \mirror
    ldmdb   down!, {r4-r6, r8}
    order4  r0, r8, r1, r6, r2, r5, r3, r4
    stm     down, {r4-r6, r8}
  .else
    ldm     down, {r4-r6, r8}
    order4  r0, r4, r1, r5, r2, r6, r3, r8
    stm     down!, {r4-r6, r8}
  .endif
    stm     up!, {r0-r3}
    cmp     up, limit
    bne     2b
    add     up, lr
    cmp     up, end
    bne     1b
    restore pc
.endm

    open_pass .Lsingle_layer
    ldr     r1, [sp, #MERGE]
    save    lr
    movs    r2, #4
    lsl     lr, r2, r0
    subs    r1, #1
    cmp     r0, r1
    beq     3f
    .balign 4
    single_layer 0
    .balign 4
3:  single_layer 1
end_function CBM4_NAME(sort_runs)
