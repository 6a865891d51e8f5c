/* One segment for all of the stub, so that it has one program header. */
ENTRY(_start)
PHDRS { all PT_LOAD FILEHDR PHDRS FLAGS(7); }
SECTIONS {
    . = 0x400000 + SIZEOF_HEADERS;
    .text : SUBALIGN(1) { *(.text*) *(.rodata.cst4) *(.rodata*) } :all
    .bss : { *(.bss*) } :all
}
