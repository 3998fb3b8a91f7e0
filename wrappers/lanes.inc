/*
 * A lane (see gl/loader/bindings.h) puts its real function into fips_thread.real and jumps to the
 * wrapper, with the arguments and the return address untouched. Lanes lie FIPS_LANE_BYTES apart.
 */
#include "gl/loader/lanes.h"

.macro lane index, wrapper
    .balign FIPS_LANE_BYTES
    .cfi_startproc
#if defined(__x86_64__)
    mov fips_bindings + 8 * (\index)(%rip), %r11
    mov fips_thread@gottpoff(%rip), %rax
    mov %r11, %fs:(%rax)
    jmp \wrapper
#elif defined(__i386__)
    call return_address_to_ecx
    add $_GLOBAL_OFFSET_TABLE_, %ecx
    mov fips_bindings@GOTOFF + 4 * (\index)(%ecx), %edx
    mov fips_thread@gotntpoff(%ecx), %eax
    mov %edx, %gs:(%eax)
    jmp \wrapper
#elif defined(__aarch64__)
    adrp x16, fips_bindings + 8 * (\index)
    ldr x16, [x16, #:lo12:fips_bindings + 8 * (\index)]
    mrs x17, tpidr_el0
    adrp x9, :gottprel:fips_thread
    ldr x9, [x9, #:gottprel_lo12:fips_thread]
    str x16, [x17, x9]
    b \wrapper
#else
#error "lanes need a stub for this processor"
#endif
    .cfi_endproc
.endm

/* Begins the table of shortcuts, whose offsets need no relocating when a process starts. */
.macro shortcuts
    .section .rodata
    .balign 4
    .globl fips_shortcuts
    .hidden fips_shortcuts
fips_shortcuts:
.endm

/* Gives the next lane a public name. */
.macro export name
    .balign FIPS_LANE_BYTES
    .globl \name
    .type \name, %function
    .size \name, FIPS_LANE_BYTES
\name:
.endm

    .section .note.GNU-stack, "", %progbits
    .text
#if defined(__i386__)
return_address_to_ecx:
    mov (%esp), %ecx
    ret
#endif
    .balign FIPS_LANE_BYTES
    .globl fips_lanes
    .hidden fips_lanes
fips_lanes:
