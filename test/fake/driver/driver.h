/* What the driver's files share. */
#pragma once

#include "fake.h"
#include "names.h"

#include <pthread.h>
#include <stdatomic.h>

/* Sets of personalities. */
enum api {
    COMPAT = 1,
    CORE = 2,
    GLES = 4,
    DESKTOP = COMPAT | CORE,
    ANY_API = DESKTOP | GLES
};

/* Versions are written as 10 * major + minor. */
enum {
    NEVER = 1000
};

enum {
    MOST_QUEUED_BATCHES = 16
};

struct cost {
    uint64_t cpu_ns, gpu_ns;
};

struct work_sums {
    uint64_t calls, gpu_ns;
    uint64_t busy; /* Percent times nanoseconds. */
};

struct share_group {
    pthread_mutex_t lock; /* Guards the tables. Recursive, as a list may use a program. */
    struct names programs, buffers, lists, textures, fences;
    atomic_bool disjoint;
    unsigned contexts; /* Under the display's lock. */
};

/* Atomic, because racing threads share the pbuffer. */
struct surface {
    EGLint width, height;
    _Atomic unsigned swap_interval;
    _Alignas(8) _Atomic uint64_t flipped_at_ns;
};

/* Belongs to the thread where it is current. */
struct context {
    EGLContext handle;
    enum api api;
    int version;
    struct share_group *group;
    struct surface *surface;
    bool bound, destroyed; /* Under the display's lock. */
    const char *call;      /* The entry point being run, for messages. */

    uint64_t batch_ns;      /* GPU time of the calls not yet flushed. */
    uint64_t idle_at_ns;    /* When the GPU will have done all that was flushed. */
    uint64_t shown_at_ns;   /* When it will have done the last swapped frame. */
    uint64_t swaps, drains; /* So far. */

    uint64_t batches;                            /* Flushed so far, with work in them. */
    uint64_t batch_ends_ns[MOST_QUEUED_BATCHES]; /* A ring, indexed by `batches`. */
    uint64_t last_work_ns; /* GPU time of the last work in the unflushed batch. */
    unsigned batch_calls;  /* Of work in that batch. */
    bool has_unflushed_fences;
    uint64_t compute_ns, compute_done_ns; /* Like batch_ns and idle_at_ns, for the compute batch. */

    struct names queries;
    struct query *unflushed; /* Queries with a reading in the batch. */
    GLuint elapsed_query, samples_query;
    bool timer_was_read, polling;

    struct work_sums work;
    struct names monitors;
    bool monitor_active;
    GLenum error;

    struct fake_account *program_account;
    GLuint program;
    GLuint query_buffer, unpack_buffer, framebuffer;
    struct names framebuffers;
    GLint viewport[4];
    GLuint texture, sampled_texture; /* Bound now, and at the last draw. */
    bool multiview;

    bool inside_begin;
    struct list *open_list;
    struct fake_account *list_account; /* Pays for the list being called, if any. */
};

/* A call that a display list can hold. */
struct command {
    void (*run)(struct context *context, const struct command *command);
    const char *op; /* NULL for a draw. */
    GLenum target;
    GLuint name;
    struct cost cost;
};

/* checks.c */
void count_add(enum fake_count which, int amount);
void invalid_call(const char *call, const char *reason);
bool has_version(const struct context *context, int desktop, int gles);
bool has_timer(const struct context *context);
/* The current context; NULL if the call is invalid there. */
struct context *enter(const char *call, enum api apis);
struct context *enter_getter(const char *call, enum api apis);
/* For the few calls that are allowed between glBegin and glEnd. */
struct context *enter_anywhere(const char *call, enum api apis);

/* Returns `valid`; if false, the running call is invalid. */
static inline bool require(const struct context *context, bool valid, const char *reason)
{
    if (!valid)
        invalid_call(context->call, reason);
    return valid;
}

/* egl.c */
struct context *current_context(void);

/* surface.c: the pbuffer stands in for any handle that is not a window's. */
struct surface *surface_find(EGLSurface handle);

/* spending.c: these pass the calling thread's time. */
void spend(enum fake_part part, uint64_t ns);
void wait_until(enum fake_part part, uint64_t time_ns);

/* noise.c */
struct cost noisy_call(struct cost cost);
uint64_t noisy_program_ns(uint64_t ns);

/* timeline.c */
struct cost scripted_cost(void);
void timeline_work(struct context *context, struct cost cost);
void timeline_dispatch(struct context *context, struct cost cost);
void timeline_flush(struct context *context);
/* Waits for all work. Only a drain also brings in the results that are late. */
void timeline_wait(struct context *context);
void timeline_drain(struct context *context);
void timeline_swap(struct context *context, struct surface *surface);

/* ledger.c */
struct fake_account *ledger_op(const char *op);
struct fake_account *ledger_open(const char *op, GLuint program);
void ledger_charge(struct fake_account *account, unsigned calls, struct cost cost);

/* query.c */
void queries_flush(struct context *context, uint64_t batch_start_ns);
void queries_free(struct context *context);

/* fence.c */
void fence_free(void *fence);
void fences_flush(struct context *context, uint64_t batch_start_ns);

/* program.c */
void program_unbind(struct context *context);

/* list.c: runs the command, or adds it to the open list, or both. */
void dispatch(struct context *context, struct command command);
void list_free(void *list);
