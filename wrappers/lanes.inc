/*
 * A lane (see gl/loader/bindings.h) puts its real function into fips_thread.real and jumps to the
 * wrapper, with the arguments and the return address untouched. Lanes lie FIPS_LANE_BYTES apart.
 */
#include "gl/loader/lanes.h"

.macro lane index, wrapper
    .balign FIPS_LANE_BYTES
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
.endm

/* The lane of a call with no hooks. It jumps to the real function unless fips_audit_gate is in the
 * way, and then goes to the entrance of its shape with the address of its binding. */
.macro bare_lane index, shape
    .balign FIPS_LANE_BYTES
#if defined(__x86_64__)
    mov fips_bindings + 8 * (\index)(%rip), %r11
    cmp fips_audit_gate(%rip), %r11
    jbe 1f
    jmp *%r11
1:  lea fips_bindings + 8 * (\index)(%rip), %r11
#elif defined(__i386__)
    call return_address_to_ecx
    add $_GLOBAL_OFFSET_TABLE_, %ecx
    lea fips_bindings@GOTOFF + 4 * (\index)(%ecx), %edx
#elif defined(__aarch64__)
    adrp x16, fips_bindings + 8 * (\index)
    add x16, x16, #:lo12:fips_bindings + 8 * (\index)
    b entrance_\shape
#endif
#if !defined(__aarch64__)
    jmp entrance_\shape
#endif
.endm

/* Only on x86-64 has a lane the room to look at the gate itself. */
.macro entrance shape
entrance_\shape:
#if defined(__x86_64__)
    mov fips_thread@gottpoff(%rip), %rax
    mov %r11, %fs:(%rax)
    jmp fips_shape_\shape
#elif defined(__i386__)
    mov (%edx), %eax
    cmp fips_audit_gate@GOTOFF(%ecx), %eax
    jbe 1f
    jmp *%eax
1:  mov fips_thread@gotntpoff(%ecx), %eax
    mov %edx, %gs:(%eax)
    jmp fips_shape_\shape
#elif defined(__aarch64__)
    ldr x17, [x16]
    adrp x9, fips_audit_gate
    ldr x9, [x9, #:lo12:fips_audit_gate]
    cmp x17, x9
    b.ls 1f
    br x17
1:  mrs x17, tpidr_el0
    adrp x9, :gottprel:fips_thread
    ldr x9, [x9, #:gottprel_lo12:fips_thread]
    str x16, [x17, x9]
    b fips_shape_\shape
#endif
.endm

/* Begins the table of shortcuts, whose offsets need no relocating when a process starts. */
.macro shortcuts
    .cfi_endproc
    .size fips_lanes, . - fips_lanes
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
    .cfi_startproc /* one entry serves all lanes, since none touches the stack */
