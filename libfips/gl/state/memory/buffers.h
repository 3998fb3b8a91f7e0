/* A buffer's class comes from the target that it was allocated through. One allocated by name is
 * "other" until it is bound as vertices, indices or uniforms, which may come first. */
#pragma once

#include "base/util.h"
#include "gl/state/memory/storage.h"

/* Of the objects in a share group's buffers. A zeroed one is valid. */
extern const size_t fips_buffer_record_size;

static inline bool fips_buffer_is_classified(const struct fips_gl_state *state, GLuint name)
{
    const struct fips_targets *targets = &state->targets;
    return !atomic_load_explicit(&state->group->has_unclassified_buffers, memory_order_relaxed) ||
           !name || targets->classified[name % FIPS_COUNT(targets->classified)] == name;
}

static inline bool fips_buffers_are_classified(const struct fips_gl_state *state, GLsizei count,
                                               const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        if (!fips_buffer_is_classified(state, names[i]))
            return false;
    return true;
}

static inline bool fips_buffer_bind_quickly(struct fips_gl_state *state, GLenum target, GLuint name)
{
    return fips_buffer_is_classified(state, name) &&
           fips_target_bind(&state->targets, target, name);
}

void fips_buffer_used_as(struct fips_gl_state *state, GLenum target, GLuint name);
void fips_buffers_used_as(struct fips_gl_state *state, GLenum target, GLsizei count,
                          const GLuint *names);

/* One of `target` and `name` is 0. */
void fips_buffer_stored(struct fips_gl_state *state, GLenum target, GLuint name, GLsizeiptr size);
