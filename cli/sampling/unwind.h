/* Finds the functions on a copy of a thread's stack, with the files' own unwinding tables, so that
 * programs need no frame pointers. */
#pragma once

#include "sampling/spaces.h"

/* Innermost first. Returns how many, which is 0 if the thread is in no known code. */
size_t unwind(struct spaces *spaces, struct space *space, const struct thread_state *state,
              struct code_function *functions[FIPS_MAX_STACK_DEPTH]);
