/* Shadows the vertex sources and textures that tell draws apart. These hooks do nothing unless the
 * state has `by_draw`. */
#pragma once

#include "gl/state/draws/state.h"
#include "gl/state/memory/resources.h"

/* Takes the members of a struct fips_draw_call, the first without its FIPS_DRAW_. */
#define FIPS_DRAW_CALL(state, ...)                                                                 \
    do {                                                                                           \
        if (FIPS_UNLIKELY((state)->by_draw))                                                       \
            (state)->by_draw->call = (struct fips_draw_call){FIPS_DRAW_##__VA_ARGS__};             \
    } while (0)

enum {
    FIPS_BOUND = -1 /* in place of a vertex array or a texture unit: the one in use */
};

/* The vertices of a multi-draw. */
int64_t fips_sum_counts(const GLsizei *counts, GLsizei draws);

void fips_vertex_array_bound(struct fips_gl_state *state, GLuint name);
void fips_vertex_arrays_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names);
void fips_index_buffer_attached(struct fips_gl_state *state, GLuint array, GLuint buffer);

void fips_vertex_buffer_attached(struct fips_gl_state *state, int64_t array, GLuint attribute,
                                 GLuint buffer, uintptr_t offset);
void fips_vertex_buffers_attached(struct fips_gl_state *state, int64_t array, GLuint first,
                                  GLsizei count, const GLuint *buffers, const GLintptr *offsets);
void fips_vertex_pointer_set(struct fips_gl_state *state, GLuint attribute, const void *pointer);

/* The bound vertex array's, for a draw. */
const struct fips_vertex_source *fips_vertex_source_use(struct fips_gl_state *state);

void fips_texture_unit_selected(struct fips_gl_state *state, GLenum unit);

static inline bool fips_textures_bind_quickly(struct fips_gl_state *state, GLsizei count,
                                              const GLuint *names)
{
    return fips_targets_forget_textures(&state->targets) && !state->by_draw &&
           fips_textures_are_unwatched(state, count, names);
}

/* NULL unbinds. This also ends the watch on them, with or without `by_draw`. */
void fips_textures_bound(struct fips_gl_state *state, int64_t first, GLsizei count,
                         const GLuint *names);
