/*
 * What binds, enables and uniforms were last set to, in order to tell the calls that change
 * nothing. It sees only the frames that list their calls, so a frame's first call is held against
 * the last one of the listed frame before. Where in doubt, it says that a call made a change.
 */
#pragma once

#include "gl/state/state.h"

/* The names of the `sets` hooks in specs/calls.txt. */
enum fips_state_kind {
    FIPS_SETS_ACTIVE_TEXTURE,
    FIPS_SETS_ATTRIBUTE_ARRAY,
    FIPS_SETS_BLEND_EQUATION,
    FIPS_SETS_BLEND_FUNCTION,
    FIPS_SETS_BUFFER,
    FIPS_SETS_COLOUR_MASK,
    FIPS_SETS_CULL_FACE,
    FIPS_SETS_DEPTH_FUNCTION,
    FIPS_SETS_DEPTH_MASK,
    FIPS_SETS_FRAMEBUFFER,
    FIPS_SETS_PIPELINE,
    FIPS_SETS_PROGRAM,
    FIPS_SETS_RENDERBUFFER,
    FIPS_SETS_SAMPLER,
    FIPS_SETS_SCISSOR,
    FIPS_SETS_SWITCH,
    FIPS_SETS_TEXTURE,
    FIPS_SETS_UNIFORM,
    FIPS_SETS_VERTEX_ARRAY,
    FIPS_SETS_VIEWPORT
};

/* One piece of state: a target and an index, say, or a program and a location. */
struct fips_state_key {
    enum fips_state_kind kind;
    int64_t first, second;
};

enum fips_change {
    FIPS_CHANGE_UNKNOWN,
    FIPS_CHANGE_NONE,
    FIPS_CHANGE_MADE
};

/* Valid when zeroed. */
struct fips_repeats {
    struct fips_map values;                /* hashes of both */
    uint64_t generation;                   /* part of each key, so that a new one forgets all */
    uint64_t active_texture, vertex_array; /* their values, on which other keys depend */
};

/* `setter` tells apart functions with the same arguments, such as glEnable and glDisable.
 * Bytes without a value stand for one that is not known. */
enum fips_change fips_repeats_see(struct fips_repeats *repeats, const struct fips_gl_state *state,
                                  struct fips_state_key key, int setter, const void *value,
                                  size_t bytes);

/* Whether that GL function changes such state in ways that are not followed. */
bool fips_call_outdates_repeats(const char *name);

static inline void fips_repeats_clear(struct fips_repeats *repeats)
{
    repeats->generation++;
}
