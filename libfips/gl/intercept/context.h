/* All that fips keeps for one GL context. Only the thread where it is current may touch it. */
#pragma once

#include "gl/intercept/process.h"
#include "gl/intercept/thread.h"
#include "gl/measure/debug_output.h"
#include "gl/measure/experiments/experiments.h"
#include "gl/measure/filmstrip/filmstrip.h"
#include "gl/measure/trace/tracer.h"
#include "gl/state/repeats.h"
#include "gl/state/shaders/roles.h"
#include "gl/state/switches.h"

/* One wrapped call in progress. */
struct fips_call {
    struct fips_context *context;
    const void *caller;
    struct fips_cell *cell; /* NULL if the call is not counted */
    struct fips_cell *site_cell;
    uint64_t cpu_ns;
    enum fips_activity activity;
    int *errno_location;
    int saved_errno;
    bool clocked;
    uint32_t first_draw_of; /* the shader, if this is its first draw */
};

struct fips_context {
    struct fips_gl_state state; /* first, so that reaching it costs the fast path nothing */
    struct fips_timer timer;
    struct fips_filmstrip *filmstrip;     /* NULL without --filmstrip */
    struct fips_experiments *experiments; /* NULL unless an option can lead to one */
    struct fips_audit *audit;             /* NULL until a frame is audited */
    struct fips_listener *listener;       /* NULL without --why */
    uint32_t latest_row;                  /* of a call that has taken no shortcut */
    struct fips_tracer tracer;
    struct fips_repeats repeats;
    bool has_experiment; /* in this frame, so every draw takes the full path */
    bool is_first_draw;  /* of its shader, as was found before the call started */

    const struct fips_thread *_Atomic owner;
    bool swaps;                  /* this context has ended a frame */
    uint32_t syncs, usual_syncs; /* flushes and waits since its last swap; and between two */
    /* The fences or queries asked about in that frame, since the last GPU work; or 0. */
    uintptr_t first_polled, last_polled;
    uint32_t polled_epoch;
    bool adopted;               /* its MakeCurrent bypassed us, so a switch away may too */
    bool in_doubt;              /* whether it is current has to be checked before it is used */
    struct fips_call immediate; /* from glBegin to glEnd */
};

/* For a `when` hook in specs/calls.txt. */
static inline bool fips_is_by_draw(void)
{
    return fips_thread.context && fips_thread.context->state.by_draw;
}

/* Deals with glEnable or glDisable of an everyday switch. False for any other. */
static inline bool fips_switch_quickly(GLenum cap, bool on)
{
    if (fips_thread.context)
        fips_role_switch(&fips_thread.context->state, cap, on);
    return !fips_switch_matters(cap) && cap != GL_DEBUG_OUTPUT;
}

/* NULL unless the thread's frame is traced. */
static inline struct fips_traced *fips_current_trace(void)
{
    return fips_thread.context ? fips_thread.context->tracer.traced : NULL;
}

/* Whether a call about that state has to find the listener out of the way. */
static inline bool fips_would_see_listener(GLenum name)
{
    return (name == GL_DEBUG_OUTPUT || name == GL_DEBUG_CALLBACK_FUNCTION ||
            name == GL_DEBUG_CALLBACK_USER_PARAM) &&
           fips_thread.context && fips_thread.context->listener;
}

static inline bool fips_may_experiment(void)
{
    return fips_thread.context && fips_thread.context->experiments;
}

/* For the current context. NULL if it cannot be profiled. */
struct fips_context *fips_context_create(struct fips_process *process,
                                         struct fips_registration *registration,
                                         const struct fips_window_system *system,
                                         fips_function neighbour);

/* Makes no GL call: our queries go with the context. Accepts NULL. */
void fips_context_destroy(struct fips_context *context);

/* Gives what the context has counted so far to the recorder's open frame.
 * Makes no GL call. */
void fips_context_hand_over(struct fips_context *context);

/* fips_timer_flushing, and what the next draw then needs. */
void fips_context_flushing(struct fips_context *context, bool is_last);

/* fips_timer_collect, going over to the serial method if the driver's timer is dead. */
void fips_context_collect(struct fips_context *context, enum fips_urgency urgency);

/* Hands over, and takes every result that is ready. */
void fips_context_catch_up(struct fips_context *context);

/* Deletes all our timer queries and goes over to the serial method. */
void fips_context_give_up_queries(struct fips_context *context);
