/* The emulator fills the buffer and sets the result when execution arrives here. */
    .syntax unified
    .thumb
    .text
    .global randombytes
    .type   randombytes, %function
randombytes:
    bx      lr
    .size   randombytes, . - randombytes
