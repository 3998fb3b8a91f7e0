/* The threads of a process, and what a thread can be asleep in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Ids count from 1. Id 0 stands for threads that ended unseen, or found no room. */
    FIPS_MAX_THREADS = 128,
    FIPS_FRAME_THREADS = 16,    /* in one frame's record; the others' time waits for a later one */
    FIPS_THREAD_NAME_BYTES = 16 /* the kernel's limit */
};

enum fips_thread_kind {
    FIPS_THREAD_PROGRAM,
    FIPS_THREAD_DRIVER,  /* rasterises, compiles shaders, or submits batches */
    FIPS_THREAD_GALLIUM, /* runs a context's work after the calls have returned */
    FIPS_THREAD_GLTHREAD /* runs the calls themselves, so that any call may have to wait for it */
};

struct fips_thread_name {
    uint32_t tid;
    enum fips_thread_kind kind;
    char name[FIPS_THREAD_NAME_BYTES];
};

/* What one thread has done since a frame last listed it. */
struct fips_thread_work {
    uint32_t cpu_us;
    uint32_t queued_us; /* ready to run, without a core; read less often, and not of every thread */
    uint16_t thread;
    uint16_t gpu_calls; /* 0 for the thread that ends the frame */
};

/* Also finds its kind, from the names that Mesa gives. `is_drivers` if that is known otherwise. */
void fips_thread_set_name(struct fips_thread_name *thread, const char *name, bool is_drivers);

static inline bool fips_thread_takes_over_calls(const struct fips_thread_name *thread)
{
    return thread->kind == FIPS_THREAD_GALLIUM || thread->kind == FIPS_THREAD_GLTHREAD;
}

/* What the launcher can find the render thread waiting in, outside GL. */
enum fips_sleep {
    FIPS_SLEEP_UNKNOWN,
    FIPS_SLEEP_TIMER,
    FIPS_SLEEP_LOCK,   /* a futex: it waits for another thread */
    FIPS_SLEEP_EVENTS, /* poll, select or epoll */
    FIPS_SLEEP_DISK,
    FIPS_SLEEP_STOPPED, /* by a signal or a debugger, inside GL too */
    FIPS_SLEEP_COUNT
};

/* Ends with NULL. */
extern const char *const fips_sleep_words[];
