/* The link fails unless the firmware fits these sizes, with its stack. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 32K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) KEEP(*(.interrupts)) *(.text* .rodata*) } > FLASH
    /* It comes first, so that an overflow faults in place of spoiling data. */
    .stack (NOLOAD) : { . += 4K; stack_top = .; } > RAM
    .data : { data_begin = .; *(.data*) data_end = .; } > RAM AT > FLASH
    data_image = LOADADDR(.data);
    .bss (NOLOAD) : { zeroed_begin = .; *(.bss* COMMON) zeroed_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
