/*
 * The kernel's side of sampling. A timer runs while a thread has the CPU, and each time that it
 * fires in user mode, the kernel copies the thread's registers and the top of its stack to us. The
 * program gets no signal and is never stopped.
 */
#pragma once

#include <stddef.h>

#include "records/cpu.h"

enum {
    SAMPLED_STACK_BYTES = 16 << 10
};

/* What unwinding starts from. */
struct thread_state {
    uint64_t pc, sp, fp, link; /* the last two may be 0 */
    bool is_32_bit;
    const char *stack; /* from `sp` upwards */
    size_t stack_bytes;
};

struct event {
    enum {
        EVENT_SAMPLE,
        EVENT_MAPPING, /* of code */
        EVENT_FORK,    /* of a process */
        EVENT_EXEC,
        EVENT_EXIT, /* of a process's first thread */
        EVENT_LOSS
    } type;
    uint32_t pid, tid, parent_pid;
    uint64_t at_ns;
    struct thread_state state;
    uint64_t start, size, offset, inode;
    const char *path;
    uint64_t lost;
};

struct events;

/* Covers every program that the calling thread starts from now on, with all their threads and
 * children. NULL unless `outcome` is FIPS_SAMPLING_ON. */
struct events *events_open(uint64_t period_ns, enum fips_sampling *outcome);
void events_close(struct events *events);

/* How long they may be left unread. */
uint64_t events_patience_ns(const struct events *events);

/* Passes on all that have come, in order of time. Each lasts for the call only. */
void events_read(struct events *events, void (*take)(void *data, const struct event *event),
                 void *data);
