/* The threads of this process, as the kernel shows them. All need no privilege. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Calls `visit` with each thread's id. */
void fips_tasks_each(void (*visit)(void *data, uint32_t tid), void *data);

/* False once the thread has ended. */
bool fips_task_name(uint32_t tid, char *name, size_t size);

/* The CPU time that it has had; 0 once it has ended. Takes a system call. */
uint64_t fips_task_cpu_ns(uint32_t tid);

/* The time for which it has been ready to run, but had no core; 0 where the kernel does not count
 * that. Reads a file. */
uint64_t fips_task_queued_ns(uint32_t tid);

/* The threads that a driver starts while it makes the process's first context. Some get no name,
 * such as llvmpipe's for compute, and so have that of the thread which asked. Valid when zeroed. */
struct fips_driver_births {
    _Atomic uint32_t creator; /* that thread's id */
    uint32_t after_tid;
    _Atomic uint32_t last_tid; /* 0 until the context has been made */
    char name[32];
};

/* Around the making of any context. */
void fips_driver_births_begin(struct fips_driver_births *births);
void fips_driver_births_end(struct fips_driver_births *births);

bool fips_driver_births_have(const struct fips_driver_births *births, uint32_t tid,
                             const char *name);

/* Whether radeonsi or zink is compiling an optimised shader, to replace the one that it is drawing
 * with. */
bool fips_driver_is_optimising(void);
