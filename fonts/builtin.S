/* The default font, taken from the system at build time. */
    .section .rodata.fg_builtin_font, "a"
    .balign 16
    .globl fg_builtin_font, fg_builtin_font_size
    .hidden fg_builtin_font, fg_builtin_font_size
fg_builtin_font_size:
    .long .Lend - fg_builtin_font
fg_builtin_font:
    .incbin FG_FONT_FILE
.Lend:

    .section .note.GNU-stack, "", %progbits
