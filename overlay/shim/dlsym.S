/*
 * dlsym searches relative to its caller, which it knows by the return address. So this entry asks fg_dlsym_choose
 * (handle, name, caller) who should answer, and jumps there with the caller's own return address in place.
 * No compiler promises that of a C function.
 */
    .text
    .globl dlsym
    .type dlsym, %function
    .hidden fg_dlsym_choose
    .balign 16
dlsym:
    .cfi_startproc
#if defined(__x86_64__)
    endbr64
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    mov 24(%rsp), %rdx
    call fg_dlsym_choose
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    jmp *%rax
#elif defined(__i386__)
    endbr32
    push (%esp)
    .cfi_adjust_cfa_offset 4
    push 12(%esp)
    .cfi_adjust_cfa_offset 4
    push 12(%esp)
    .cfi_adjust_cfa_offset 4
    call fg_dlsym_choose
    add $12, %esp
    .cfi_adjust_cfa_offset -12
    jmp *%eax
#elif defined(__aarch64__)
    hint #34 /* bti c */
    stp x29, x30, [sp, #-32]!
    .cfi_adjust_cfa_offset 32
    .cfi_rel_offset x30, 8
    stp x0, x1, [sp, #16]
    mov x2, x30
    bl fg_dlsym_choose
    mov x16, x0
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #32
    .cfi_adjust_cfa_offset -32
    .cfi_restore x30
    br x16
#else
#error "no dlsym entry for this architecture"
#endif
    .cfi_endproc
    .size dlsym, . - dlsym

    .section .note.GNU-stack, "", %progbits
