/* Walks the stack with libgcc's unwinder, which needs no frame pointers. That trusts whatever it
 * takes for a return address, and faults on a Windows frame or at the bottom of a fiber. So each
 * step is checked first. */
#pragma once

#include <stdbool.h>
#include <unwind.h>

struct fips_fde_bases {
    void *text, *data, *function;
};

struct fips_unwinder {
    __typeof__(_Unwind_Backtrace) *walk;
    __typeof__(_Unwind_GetIP) *address;
    __typeof__(_Unwind_GetCFA) *stack_pointer;
    __typeof__(_Unwind_GetGR) *saved_register;
    const void *(*find_fde)(void *address, struct fips_fde_bases *bases);
};

/* Loads libgcc_s, so hold no lock. Without it, every stack is empty. */
void fips_unwinder_load(struct fips_unwinder *unwinder);

/* Gives the return addresses, innermost first, and returns how many. The last may be in code that
 * has no unwind table, such as a JIT's. */
int fips_unwind(const struct fips_unwinder *unwinder, void **frames, int most);
