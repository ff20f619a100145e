/* overlay/hud/graph.glsl as a string. */
    .section .rodata.fg_graph_source, "a"
    .globl fg_graph_source
    .hidden fg_graph_source
fg_graph_source:
    .incbin FG_GRAPH_SOURCE_FILE
    .byte 0

    .section .note.GNU-stack, "", %progbits
