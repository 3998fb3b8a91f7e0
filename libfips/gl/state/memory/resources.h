/*
 * A resource is a texture, renderbuffer or buffer that the GPU writes, and so can link two passes.
 *
 * Few frames are traced, and any other frame might read what seems to go unread. So what is done
 * with a resource is noted in all frames (enum fips_resource_use). Binds are too frequent for that:
 * a texture is watched from its first traced write, and only until it is next bound.
 */
#pragma once

#include "gl/state/memory/storage.h"

/* Its name in the catalog, made if need be. 0 unless the GPU writes it, as it does if `is_written`.
 * `type` is as for fips_objects_of. */
uint32_t fips_resource_find(struct fips_gl_state *state, GLenum type, GLuint name, bool is_written);

void fips_resource_used(struct fips_gl_state *state, GLenum type, GLuint name, unsigned uses);

/* The GPU may write these levels, other than through a framebuffer. */
void fips_texture_written(struct fips_gl_state *state, GLuint name, unsigned levels);

/* True the first time. */
bool fips_texture_watch(struct fips_gl_state *state, GLuint name);

static inline _Atomic uint32_t *fips_watch_slot(struct fips_share_group *group, GLuint name)
{
    return &group->watched_textures[name % FIPS_COUNT(group->watched_textures)];
}

/* A free slot holds a name that cannot belong in it. */
static inline void fips_texture_unwatch(struct fips_share_group *group, GLuint name)
{
    *fips_watch_slot(group, name) = name + 1;
}

static inline bool fips_textures_are_unwatched(const struct fips_gl_state *state, GLsizei count,
                                               const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        if (atomic_load_explicit(fips_watch_slot(state->group, names[i]), memory_order_relaxed) ==
            names[i])
            return false;
    return true;
}

/* After they are bound to texture units; and to image units, for that `access`. */
void fips_watched_textures_bound(struct fips_gl_state *state, GLsizei count, const GLuint *names);
void fips_images_bound(struct fips_gl_state *state, GLsizei count, const GLuint *names, GLint level,
                       GLenum access);
