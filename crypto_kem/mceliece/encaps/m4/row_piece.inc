/* add_row_piece. Part of row_product_m4.S.
 *
 * Key words are read aligned, in groups of four. The loop holds eight groups and is entered at the
 * one that makes it end with the piece.
 *
 * In:     r0 key   r1 error   r2 length   r3 syndrome   [sp] row
 * Work:   r2 sum   r12 end of the key's words   r3-r6 key words   r7-r9, lr error words
 *         r10, r11 the carry and factor that shift an error at an odd address
 * Stack:  40 bytes, none of them secret. No FPU registers.
 * Timing: depends on the length and on both alignments. */

#define AT_SYNDROME 0
#define AT_ROW_NUMBER 32

key     .req r0
error   .req r1
sum     .req r2
key_end .req r12
carry   .req r10
factor  .req r11

/* 48 bytes of code, or 64 if `skewed`.
 *
 * A load from an odd address costs two extra cycles. Shifting aligned words costs one: with
 * factor = 2^s - 1, UMAAL gives word * 2^s + carry, whose high half is the next carry. */
.macro group offset, skewed
    ldr.n   r3, [key, #\offset]
    ldr.n   r4, [key, #\offset + 4]
    ldr.n   r5, [key, #\offset + 8]
    ldr.n   r6, [key, #\offset + 12]
    ldr.w   r7, [error, #\offset + 4]
    ldr.w   r8, [error, #\offset + 8]
    ldr.w   r9, [error, #\offset + 12]
    .if \offset == 112
    ldr.w   lr, [error, #\offset + 16]!
    .else
    ldr.w   lr, [error, #\offset + 16]
    .endif
    .if \skewed
    .irp    word, r7, r8, r9, lr
    umaal   \word, carry, \word, factor
    .endr
    .endif
    and.w   r3, r3, r7
    and.w   r4, r4, r8
    and.w   r5, r5, r9
    and.w   r6, r6, lr
    .irp    word, r3, r4, r5, r6
    eors.n  sum, \word
    .endr
.endm

/* Runs the groups from `key` to `key_end`, whose distance is minus r5. `error` lies one word
 * back, so that the last load of a turn can move it on. */
.macro group_loop skewed
    and     r3, r5, #0x70           /* the key bytes that the skipped groups stand for */
    adr     r4, 1f
    subs    key, r3
    subs    error, r3
    .if \skewed
    add     r4, r4, r3, lsl #2
    .else
    add     r3, r3, r3, lsl #1
    add     r4, r3
    .endif
    mov     pc, r4
    .balign 4
1:  .irp    offset, 0, 16, 32, 48, 64, 80, 96, 112
    group   \offset, \skewed
    .endr
    adds    key, #128
    cmp     key, key_end
    bne     1b
.endm

function CBM4_NAME(add_row_piece)
    save    r3-r9, lr
    add     key_end, key, r2
#if MCE_ROW_PERIOD == 1             /* where most pieces are whole words */
    orrs    r2, key
    lsls    sum, r2, #30
    beq     2f
    sub     r2, key_end, key
#endif
    cmp     r2, #4
    blo     .Lbytes

    /* The bytes after the last whole word and before the first are cut from unaligned words.
     * Shifting a product sideways keeps its parity. */
    adds    r4, error, r2
    ands    sum, key_end, #3
    beq     1f
    ldr     r3, [key_end, #-4]
    ldr     r4, [r4, #-4]
    sub     key_end, key_end, sum
    ands    r3, r4
    lsls    sum, #3
    rsb     sum, sum, #32
    lsr     sum, r3, sum
1:  ands    r5, key, #3
    beq     2f
    subs    r6, r5, #4
    ldr     r3, [key]
    ldr     r4, [error]
    subs    key, r6
    subs    error, r6
    ands    r3, r4
    lsls    r5, #3
    lsls    r3, r5
    eors    sum, r3

2:  sub     r5, key_end, key        /* two words and one word that fill no group */
    lsls    r5, #29
    bcc     3f
    ldm     key!, {r3, r4}
    ldr     r7, [error, #4]
    ldr     r6, [error], #8
    and     r3, r3, r6
    and     r4, r4, r7
    eor     sum, sum, r3
    eor     sum, sum, r4
3:  bpl     4f
    ldr     r4, [error], #4
    ldr     r3, [key], #4
    ands    r3, r4
    eors    sum, r3
4:  subs    r5, key, key_end
    beq     .Lparity
#if MCE_ROW_PERIOD != 1             /* where half of all rows meet the error at an odd address */
    lsls    r3, error, #31
    bmi     .Lskewed
#endif
    subs    error, #4
    group_loop 0

.Lparity:
    ldr     r1, [sp, #AT_ROW_NUMBER]
    ldr     r0, [sp, #AT_SYNDROME]
    add     r0, r0, r1, lsr #3
    and     r1, r1, #7
    ldrb    r3, [r0]
    .irp    shift, 16, 8, 4, 2, 1
    eor     sum, sum, sum, lsl #\shift
    .endr
    lsrs    sum, #31
    lsls    sum, r1
    eors    r3, sum
    strb    r3, [r0]
    subs    sum, sum, sum           /* clears the flags too; the pop overwrites r3 */
    restore r3-r9, pc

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
    save    r10, r11
    lsls    r3, error, #30
    bic     error, error, #3
    lsrs    r3, #27                 /* the bits of the first word that come before the error */
    ldr     carry, [error]
    lsr     carry, carry, r3
    mov     factor, #-1
    lsr     factor, factor, r3
    group_loop 1
    restore r10, r11
    b       .Lparity
#endif
end_function CBM4_NAME(add_row_piece)
