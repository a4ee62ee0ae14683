ENTRY(reset)
MEMORY
{
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 128K
    sram (rwx) : ORIGIN = 0x20000000, LENGTH = 128K
}
SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) . = ALIGN(4); } > flash
    .data : { data_start = .; *(.data* .in_sram) . = ALIGN(4); data_end = .; } > sram AT > flash
    data_source = LOADADDR(.data);
    .bss (NOLOAD) : { *(.bss*) . = ALIGN(4); bss_end = .; } > sram
    /DISCARD/ : { *(.ARM.exidx*) }
}
