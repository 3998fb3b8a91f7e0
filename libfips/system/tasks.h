/* The threads of this process, as the kernel shows them. All need no privilege. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Calls `visit` with each thread's id. */
void fips_tasks_each(void (*visit)(void *data, uint32_t tid), void *data);

/* False once the thread has ended. */
bool fips_task_name(uint32_t tid, char *name, size_t size);

/* The CPU time that it has had; 0 once it has ended. Takes a system call. */
uint64_t fips_task_cpu_ns(uint32_t tid);

/* Whether radeonsi or zink is compiling an optimised shader, to replace the one that it is drawing
 * with. */
bool fips_driver_is_optimising(void);
