/* What fips knows of one GL context without asking it, and what it has counted there. Only the
 * thread where the context is current may touch it. */
#pragma once

#include "gl/driver/driver.h"
#include "gl/state/api_counters/draw_counts.h"
#include "gl/state/memory/targets.h"
#include "gl/state/scopes/scope.h"
#include "gl/state/shaders/state.h"
#include "gl/state/share_group.h"
#include "recorder/recorder.h"
#include "recorder/slicer.h"

enum fips_primitive_state {
    FIPS_OUTSIDE_BEGIN,
    FIPS_INSIDE_BEGIN,
    FIPS_MAYBE_INSIDE_BEGIN, /* after a display list that may have left one open */
};

/* What has happened to the key of the next draw's row: its shader, group and pass. */
enum {
    FIPS_KEY_CHANGED = 1 << 0,
    FIPS_KEY_UNKNOWN = 1 << 1, /* it has to be worked out again */
};

struct fips_gl_state {
    struct fips_draw_counts draws;
    struct fips_recorder *recorder;
    const struct fips_settings *settings;
    struct fips_share_group *group;
    struct fips_driver driver;

    uint32_t epoch;       /* the frame that `counts` belong to */
    unsigned key_changes; /* FIPS_KEY_ bits, for the owner to act on and clear */
    struct fips_map rows; /* key -> row, to spare the recorder's lock */

    GLenum held_error; /* see gl/intercept/errors.h */
    enum fips_primitive_state primitive;
    GLenum list_mode; /* 0 unless a display list is open */
    bool list_inside_begin;
    unsigned restart_switches; /* a bit for each kind of primitive restart that is on */
    unsigned counting_queries; /* a fips_counting_bit for each active query of the program's */

    struct fips_draw_state *by_draw; /* NULL without --by draw */
    struct fips_targets targets;
    struct fips_scope scope;
    struct fips_shader_state shaders;
    struct fips_slicer slicer;
    struct fips_counts counts;
    struct fips_map vertex_array_labels; /* name -> string */
};

/* Whether we may make GL calls: between glBegin and glEnd they would raise errors. */
static inline bool fips_state_may_ask(const struct fips_gl_state *state)
{
    return state->primitive == FIPS_OUTSIDE_BEGIN;
}

/* Whether they would also run now, and not go into a display list. */
static inline bool fips_state_may_time(const struct fips_gl_state *state)
{
    return fips_state_may_ask(state) && !state->list_mode;
}

/* Its bit in `counting_queries`, or 0 for a target that counts no samples. */
static inline unsigned fips_occlusion_bit(GLenum target)
{
    return target == GL_SAMPLES_PASSED                    ? 1U << 16
           : target == GL_ANY_SAMPLES_PASSED              ? 1U << 17
           : target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE ? 1U << 18
                                                          : 0;
}

/* On llvmpipe, a glFinish inside an occlusion or statistics query changes its result. */
static inline bool fips_state_may_drain(const struct fips_gl_state *state)
{
    return !state->counting_queries;
}

/* For a call that is illegal between glBegin and glEnd: a display list has not left one open. */
static inline void fips_state_assume_outside(struct fips_gl_state *state)
{
    if (state->primitive == FIPS_MAYBE_INSIDE_BEGIN)
        state->primitive = FIPS_OUTSIDE_BEGIN;
}

/* For a call that changes the shader in use. False if it has no effect now. */
static inline bool fips_list_lets_bind(struct fips_gl_state *state)
{
    if (state->list_mode)
        state->group->lists_bind_programs = true;
    return state->list_mode != GL_COMPILE && state->primitive != FIPS_INSIDE_BEGIN;
}

static inline void fips_shader_reselect(struct fips_gl_state *state)
{
    state->shaders.draw = 0;
    state->key_changes |= FIPS_KEY_UNKNOWN;
}

static inline void fips_pass_reselect(struct fips_gl_state *state)
{
    state->scope.pass = 0;
    state->scope.framebuffer_changes++;
    state->key_changes |= FIPS_KEY_UNKNOWN;
}

static inline GLuint fips_bound_object(struct fips_gl_state *state, GLenum target)
{
    return fips_target_object(&state->targets, &state->driver, fips_state_may_ask(state), target);
}
