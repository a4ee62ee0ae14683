#include "asm.inc"
#include "delta_swap.inc"

/* rm_decode: contract in reed_muller.h, portable twin in reed_muller_portable.c.
 *
 * A bit's number in a 128-bit word is (column: 2 bits, lane: 2, row: 3). A register holds the four
 * lanes of one row and column as bytes, which five stages of the Hadamard transform do not
 * overflow: |value| <= 16 * HQC_COPIES. The two stages across lanes work on halfwords.
 *
 * In:     r0 bytes   r1 blocks   r2 scratch
 * Work:   r0-r12, lr
 * Stack:  48 bytes. No FPU registers.
 * Timing: fixed. Secret flags only govern SEL and one MOV. */
#if HQC_COPIES != 3 && HQC_COPIES != 5
#error "count_ones adds three or five words"
#endif

blocks  .req r1
scratch .req r2
count   .req r0
mask    .req r3
spare   .req r12

#define BYTES_AT 0 /* on the stack: the next output, and the end of the output */

/* sum, carry = the bits of sum + carry + third. Destroys `third`. */
.macro full_add sum, carry, third
    eors    \third, \carry
    eors    \carry, \sum
    eors    \sum, \third
    orrs    \carry, \third
    eors    \carry, \sum
.endm

/* A delta swap where `high` would be zero. */
.macro split low, high, distance, bits
    mov     \high, #\bits
    and     \high, \high, \low, lsr #\distance
    and     \low, \low, #\bits
.endm

.macro split_nibbles low, high
    and     \high, mask, \low, lsr #4
    ands    \low, mask
.endm

/* Rows 0 to 7 of the next column in r4-r11: bitsliced additions, then a transposition. */
.macro count_ones
    ldr     r5, [blocks, #16]
    ldr     r6, [blocks, #32]
#if HQC_COPIES == 5
    ldr     r7, [blocks, #48]
    ldr     r8, [blocks, #64]
#endif
    ldr     r4, [blocks], #4
    full_add r4, r5, r6
#if HQC_COPIES == 5
    full_add r4, r7, r8
    and     r6, r5, r7
    eors    r5, r7
    delta_swap r4, r5, 1, 0x55555555, spare
    split   r6, r7, 1, 0x55555555
    delta_swap r4, r6, 2, 0x33333333, spare
    delta_swap r5, r7, 2, 0x33333333, spare
#else
    delta_swap r4, r5, 1, 0x55555555, spare
    split   r4, r6, 2, 0x33333333
    split   r5, r7, 2, 0x33333333
#endif
    split_nibbles r4, r8
    split_nibbles r5, r9
    split_nibbles r6, r10
    split_nibbles r7, r11
.endm

/* Whole-word arithmetic works in place. Borrows between bytes cancel once each byte is biased. */
.macro butterfly low, high
    add     \low, \high
    sub     \high, \low, \high, lsl #1
.endm

.macro two_stages a, b, c, d
    butterfly \a, \b
    butterfly \c, \d
    butterfly \a, \c
    butterfly \b, \d
.endm

.macro transform_columns
    mov     mask, #0x0F0F0F0F
    movs    count, #4
    .balign 4
2:  count_ones
    two_stages r4, r5, r6, r7
    two_stages r8, r9, r10, r11
    butterfly r4, r8
    butterfly r5, r9
    butterfly r6, r10
    butterfly r7, r11
    sub     r4, r4, #0x04040404 * HQC_COPIES    /* in all, HQC_N2 / 2 less at index 0 */
    stm     scratch!, {r4-r11}
    subs    count, #1
    bne     2b
    subs    scratch, #128
    adds    blocks, #16 * (HQC_COPIES - 1)
.endm

/* A key is a halfword: 64 * value plus six bits of the index, (column, low bit of the lane, row).
 * The index is inverted in the search for the highest, so that its smallest wins in both. The
 * remaining bit of the index is 1 in the lower halfword. */
row      .req r0                    /* in both halfwords */
even     .req r8
odd      .req spare
row_high .req r9
row_low  .req r10
highest  .req r11
lowest   .req lr

.macro keep_higher best, key, junk
    ssub16  \junk, \best, \key
    sel     \best, \best, \key
.endm

.macro keep_lower best, key, junk
    ssub16  \junk, \key, \best
    sel     \best, \best, \key
.endm

/* The last stage for two values, and their part in the search of this row. */
.macro search_pair pair, index
    shasx   \pair, \pair, \pair
    .if \index == 0
    mov     row_low, \pair
    orr     row_high, \pair, #0x003F003F
    .else
    orr     \pair, \pair, #0x00010001 * \index
    keep_lower row_low, \pair, odd
    eor     \pair, \pair, #0x003F003F
    keep_higher row_high, \pair, odd
    .endif
.endm

/* Each byte enters as the top of a halfword, and each stage halves, which leaves 64 * value. */
.macro search_lanes lanes, column
    eor     \lanes, \lanes, #0x80808080
    and     even, mask, \lanes, lsl #8
    and     odd, mask, \lanes
    shadd16 \lanes, even, odd
    shsub16 even, even, odd
    search_pair \lanes, (16 * \column)
    search_pair even, (16 * \column + 8)
.endm

.macro search_rows
    mov     mask, #0xFF00FF00
    mov     highest, #0
    mov     lowest, #0
    movs    row, #0
    .balign 4
3:  ldr     r5, [scratch, #32]
    ldr     r6, [scratch, #64]
    ldr     r7, [scratch, #96]
    ldr     r4, [scratch], #4
    add     r4, r4, #0x80808080                 /* reaches all four results */
    two_stages r4, r5, r6, r7
    search_lanes r4, 0
    search_lanes r5, 1
    search_lanes r6, 2
    search_lanes r7, 3
    eor     row_high, row_high, row
    eor     row_low, row_low, row
    keep_higher highest, row_high, spare
    keep_lower lowest, row_low, spare
    add     row, row, #0x00010001
    cmp     row, #0x00080008
    bne     3b
    subs    scratch, #32
.endm

/* From one halfword of r4 (keys) and r5 (signs): magnitude, all seven index bits inverted, sign. */
.macro widen_key out, at, inverted_bit
    ubfx    \out, r4, #\at + 4, #12
    ubfx    r3, r4, #\at, #4
    add     \out, r3, \out, lsl #5
    .if \inverted_bit
    adds    \out, #16
    .endif
    ubfx    r3, r5, #\at, #1
    add     \out, r3, \out, lsl #1
.endm

/* The byte in r6. Some value is never zero, so the searches' starting keys cannot win. */
.macro choose_byte
    mov     r5, #0x003F003F
    movs    r6, #0
    ssub16  lowest, r5, lowest
    ssub16  spare, highest, lowest
    sel     r4, highest, lowest
    sel     r5, r5, r6
    widen_key r6, 0, 0
    widen_key r7, 16, 1
    cmp     r7, r6
    it      hi
    movhi   r6, r7
    eor     r6, r6, #0xFE
    bfi     r6, r6, #8, #1
    lsrs    r6, #1
.endm

function CBM4_NAME(rm_decode)
    add     r3, r0, #HQC_N1
    save    r0, r3-r12, lr
1:  transform_columns
    search_rows
    choose_byte
    ldrd    r0, r3, [sp, #BYTES_AT]
    strb    r6, [r0], #1
    str     r0, [sp, #BYTES_AT]
    cmp     r0, r3
    bne     1b
    restore r0, r3-r12, pc
end_function CBM4_NAME(rm_decode)
