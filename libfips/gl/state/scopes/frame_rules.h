/* Reads from a function's .eh_frame entry (FDE) where it keeps its return address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The address is stored at the register `base` + `offset` + `return_offset`. */
struct fips_frame_rules {
    uintptr_t base;
    intptr_t offset, return_offset;
    bool is_saved;
    bool is_signed; /* by AArch64's pointer authentication */
};

/* For the call that returns to `position` bytes into the function. False for the outermost frame,
 * and for rules that need DWARF expressions: those mark a signal handler or a switch of stacks. */
bool fips_frame_rules_read(const void *fde, uintptr_t position, struct fips_frame_rules *rules);
