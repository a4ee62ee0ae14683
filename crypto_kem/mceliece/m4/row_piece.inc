/* add_row_piece. Part of row_product_m4.S.
 *
 * Key words are read aligned, in groups of four. The loop holds eight groups and is entered at the
 * one that makes it end with the piece.
 *
 * In:     r0 key   r1 error   r2 length   r3 syndrome   [sp] row
 * Work:   r2 sum   r12 end of the key's words   r3-r6 key words   r7-r10, lr error words
 * Stack:  36 bytes, none of them secret. No FPU registers.
 * Timing: depends on the length and on both alignments. */

#define SAVED r3-r10
#define SAVED_BYTES 36

key     .req r0
error   .req r1
sum     .req r2
key_end .req r12

.macro load_group offset, first, second, third, fourth
    ldr.n   r3, [key, #\offset]
    ldr.n   r4, [key, #\offset + 4]
    ldr.n   r5, [key, #\offset + 8]
    ldr.n   r6, [key, #\offset + 12]
    ldr.w   \first, [error, #\offset]
    ldr.w   \second, [error, #\offset + 4]
    ldr.w   \third, [error, #\offset + 8]
    ldr.w   \fourth, [error, #\offset + 12]
.endm

.macro add_group rotation, first, second, third, fourth
    and.w   r3, r3, \first \rotation
    and.w   r4, r4, \second \rotation
    and.w   r5, r5, \third \rotation
    and.w   r6, r6, \fourth \rotation
    .irp    word, r3, r4, r5, r6
    eors.n  sum, \word
    .endr
.endm

/* 48 bytes of code. */
.macro plain_group offset
    load_group \offset, r7, r8, r9, lr
    add_group "", r7, r8, r9, lr
.endm

/* 64 bytes of code, for an error that lies `skew` bytes into its words. A load from an odd address
 * costs two extra cycles; joining aligned words with SEL costs one. `older` is the last word of
 * the group before, and `newest` becomes the last word of this one. */
.macro skewed_group offset, skew, older, newest
    load_group \offset, r7, r8, r9, \newest
    sel     \older, r7, \older
    sel     r7, r8, r7
    sel     r8, r9, r8
    sel     r9, \newest, r9
    add_group ", ror #8 * \skew", \older, r7, r8, r9
.endm

/* Runs the groups from `key` to `key_end`. `skew` is 0 for plain groups. */
.macro group_loop skew
    .if \skew
    mov     r3, #((1 << \skew) - 1) << 16
    msr     APSR_g, r3              /* SEL takes the low `skew` bytes from the later word */
    ldr     lr, [error, #-\skew]
    adds    error, #4 - \skew
    mov     r10, lr
    .endif
    sub     r3, key, key_end
    and     r3, r3, #0x70           /* the key bytes that the skipped groups stand for */
    adr     r4, 1f
    subs    key, r3
    subs    error, r3
    .if \skew
    add     r4, r4, r3, lsl #2
    .else
    add     r3, r3, r3, lsl #1
    add     r4, r3
    .endif
    mov     pc, r4
    .balign 4
1:  .irp    offset, 0, 32, 64, 96
    .if \skew
    skewed_group \offset, \skew, lr, r10
    skewed_group (\offset + 16), \skew, r10, lr
    .else
    plain_group \offset
    plain_group (\offset + 16)
    .endif
    .endr
    adds    key, #128
    adds    error, #128
    cmp     key, key_end
    bne     1b
.endm

function CBM4_NAME(add_row_piece)
    push    {SAVED, lr}
    add     key_end, key, r2
    orr     r3, key, r2
    lsls    r3, #30
    bne     .Lragged
    movs    sum, #0

.Lwords:
    sub     r5, key_end, key
    ands    r6, r5, #12             /* the words that fill no group */
    beq     2f
1:  ldr     r4, [error], #4
    ldr     r3, [key], #4
    ands    r3, r4
    eors    sum, r3
    subs    r6, #4
    bne     1b
2:  cmp     r5, #16
    blo     .Lparity
#if MCE_ROW_PERIOD != 1             /* where half of all rows meet the error at an odd address */
    lsls    r3, error, #31
    bmi     .Lskewed
#endif
    group_loop 0

.Lparity:
    ldr     r1, [sp, #SAVED_BYTES]  /* row */
    ldr     r0, [sp]                /* syndrome */
    add     r0, r0, r1, lsr #3
    .irp    shift, 16, 8, 4, 2, 1
    eor     sum, sum, sum, lsl #\shift
    .endr
    and     r1, r1, #7
    ldrb    r3, [r0]
    lsrs    sum, #31
    lsls    sum, r1
    eors    r3, sum
    strb    r3, [r0]
    subs    sum, sum, sum
    pop     {SAVED, pc}

    /* The bytes before the first whole word and after the last, each cut from an unaligned word.
     * Shifting a product sideways keeps its parity. */
.Lragged:
    cmp     r2, #4
    blo     .Lbytes
    add     r6, error, r2
    negs    r7, key
    ldr     r3, [key]
    ldr     r4, [error]
    ldr     r5, [key_end, #-4]
    ldr     r6, [r6, #-4]
    and     r7, r7, #3
    ands    r3, r4
    ands    r5, r6
    add     key, r7
    add     error, r7
    lsls    r7, #3
    rsb     r7, r7, #32
    lsl     sum, r3, r7
    and     r7, key_end, #3
    sub     key_end, key_end, r7
    lsls    r7, #3
    rsb     r7, r7, #32
    lsrs    r5, r7
    eors    sum, r5
    b       .Lwords

.Lbytes:
    movs    sum, #0
1:  cmp     key, key_end
    beq     .Lparity
    ldrb    r3, [key], #1
    ldrb    r4, [error], #1
    ands    r3, r4
    eors    sum, r3
    b       1b

#if MCE_ROW_PERIOD != 1
.Lskewed:
    bcs     .Lskewed_by_3
    group_loop 1
    b       .Lparity
.Lskewed_by_3:
    group_loop 3
    b       .Lparity
#endif
end_function CBM4_NAME(add_row_piece)
