/* STM32F407VG. An image that outgrows sectors 0 to 4 does not link, so flashing one never touches
 * sectors 5 to 11, where the key store grows up from the bottom and scratch down from the top. */
MEMORY
{
    IMAGE (rx) : ORIGIN = 0x08000000, LENGTH = 128K
    STORE (r)  : ORIGIN = 0x08020000, LENGTH = 896K
    SRAM (rw)  : ORIGIN = 0x20000000, LENGTH = 128K
    CCM (rw)   : ORIGIN = 0x10000000, LENGTH = 64K
}

INCLUDE sections.ld
