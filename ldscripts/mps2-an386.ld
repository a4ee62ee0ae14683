/* QEMU's mps2-an386, with the regions of the Discovery. All of them are RAM here. */
MEMORY
{
    IMAGE (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    STORE (r)  : ORIGIN = 0x21800000, LENGTH = 896K
    SRAM (rw)  : ORIGIN = 0x20000000, LENGTH = 4M
    CCM (rw)   : ORIGIN = 0x21000000, LENGTH = 4M
}

INCLUDE sections.ld
