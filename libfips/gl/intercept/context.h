/* All that fips keeps for one GL context. Only the thread where it is current may touch it. */
#pragma once

#include "gl/driver/driver.h"
#include "gl/intercept/registry.h"
#include "gl/intercept/thread.h"
#include "gl/measure/timer.h"
#include "gl/state/api_counters/draw_counts.h"
#include "gl/state/memory/targets.h"
#include "gl/state/scopes/scope.h"
#include "gl/state/shaders/state.h"
#include "recorder/part.h"

/* One wrapped call in progress. */
struct fips_call {
    struct fips_context *context;
    const void *caller;
    struct fips_cell *cell; /* NULL if the call is not counted */
    struct fips_cell *site_cell;
    uint64_t start_ns, cpu_ns;
    int *errno_location;
    int saved_errno;
    bool clocked;
    uint32_t first_draw_of; /* the shader, if this is its first draw */
};

enum fips_primitive_state {
    FIPS_OUTSIDE_BEGIN,
    FIPS_INSIDE_BEGIN,
    FIPS_MAYBE_INSIDE_BEGIN, /* after a display list that may have left one open */
};

struct fips_context {
    struct fips_draw_counts draws;
    struct fips_registration *registration;
    struct fips_share_group *group;
    struct fips_driver driver;
    struct fips_timer timer;

    const struct fips_thread *_Atomic owner;
    uint32_t epoch;       /* the frame that `part` belongs to */
    bool swaps;           /* this context has ended a frame */
    bool adopted;         /* its MakeCurrent bypassed us, so a switch away may too */
    bool in_doubt;        /* whether it is current has to be checked before it is used */
    struct fips_map rows; /* key -> row, to spare the recorder's lock */

    GLenum held_error; /* see errors.h */
    enum fips_primitive_state primitive;
    struct fips_call immediate; /* from glBegin to glEnd */
    GLenum list_mode;           /* 0 unless a display list is open */
    bool list_inside_begin;

    unsigned restart_switches; /* a bit for each kind of primitive restart that is on */
    struct fips_targets targets;
    struct fips_scope scope;

    struct fips_shader_state shaders;
    struct fips_part part;
    struct fips_filmstrip *filmstrip; /* NULL until its first thumbnail */
    bool refuses_reads;
};

/* For the current context. NULL if it cannot be profiled. */
struct fips_context *fips_context_create(struct fips_registration *registration,
                                         const struct fips_window_system *system,
                                         fips_function neighbour);

/* Makes no GL call: our queries go with the context. Accepts NULL. */
void fips_context_destroy(struct fips_context *context);

/* Whether we may make GL calls, and whether they would run now and not be recorded. */
static inline bool fips_context_may_ask(const struct fips_context *context)
{
    return context->primitive == FIPS_OUTSIDE_BEGIN;
}

static inline bool fips_context_may_time(const struct fips_context *context)
{
    return fips_context_may_ask(context) && !context->list_mode;
}

/* For a call that is illegal between glBegin and glEnd: a display list has not left one open. */
static inline void fips_context_assume_outside(struct fips_context *context)
{
    if (context->primitive == FIPS_MAYBE_INSIDE_BEGIN)
        context->primitive = FIPS_OUTSIDE_BEGIN;
}

/* Ends the open span, before a flush, a wait or a call that must not see our query. */
void fips_context_pause(struct fips_context *context);

/* Software renderers drain inside a barrier, where the serial method would not see the time. */
void fips_context_barrier(struct fips_context *context);

/* Gives what has been counted so far to the open frame. Makes no GL call. */
void fips_context_hand_over(struct fips_context *context);
