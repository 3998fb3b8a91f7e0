/*
 * dlsym(handle, name). Its answer depends on the return address, so this asks
 * fips_dlsym_route(handle, name, caller) who should answer and jumps there with the stack as it came.
 */
    .text
    .globl dlsym
    .type dlsym, %function
    .hidden fips_dlsym_route
dlsym:
    .cfi_startproc
#if defined(__x86_64__)
    push %rdi
    .cfi_adjust_cfa_offset 8
    push %rsi
    .cfi_adjust_cfa_offset 8
    push %rsi                   /* keeps the stack aligned */
    .cfi_adjust_cfa_offset 8
    mov 24(%rsp), %rdx
    call fips_dlsym_route
    pop %rsi
    .cfi_adjust_cfa_offset -8
    pop %rsi
    .cfi_adjust_cfa_offset -8
    pop %rdi
    .cfi_adjust_cfa_offset -8
    jmp *%rax
#elif defined(__i386__)
    pushl (%esp)
    .cfi_adjust_cfa_offset 4
    pushl 12(%esp)
    .cfi_adjust_cfa_offset 4
    pushl 12(%esp)
    .cfi_adjust_cfa_offset 4
    call fips_dlsym_route
    add $12, %esp
    .cfi_adjust_cfa_offset -12
    jmp *%eax
#elif defined(__aarch64__)
    stp x29, x30, [sp, #-32]!
    .cfi_adjust_cfa_offset 32
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    mov x29, sp
    stp x0, x1, [sp, #16]
    mov x2, x30
    bl fips_dlsym_route
    mov x16, x0
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #32
    .cfi_adjust_cfa_offset -32
    .cfi_restore x29
    .cfi_restore x30
    br x16
#else
#error "dlsym needs a stub for this processor"
#endif
    .cfi_endproc
    .size dlsym, . - dlsym

    .section .note.GNU-stack, "", %progbits
