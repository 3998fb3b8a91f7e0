#include "gl/state/draws/bindings.h"

#include <stdlib.h>

int64_t fips_sum_counts(const GLsizei *counts, GLsizei draws)
{
    int64_t sum = 0;
    for (GLsizei i = 0; counts && i < draws; i++)
        sum += FIPS_MAX(counts[i], 0);
    return sum;
}

static struct fips_vertex_source *source_of(struct fips_draw_state *draws, int64_t array)
{
    if (array == FIPS_BOUND)
        return draws->source;
    struct fips_vertex_source *source =
        array ? fips_map_object(&draws->sources, (uint64_t)array, sizeof *source) : NULL;
    if (!source)
        return &draws->default_source;
    source->name = (GLuint)array;
    return source;
}

/* glBindBuffer leaves the index buffer in the shadow of the targets, until another vertex array
 * makes that stale. */
static void take_index_buffer(struct fips_gl_state *state)
{
    const struct fips_target *slot =
        &state->targets.slots[GL_ELEMENT_ARRAY_BUFFER % FIPS_TARGET_SLOTS];
    if (slot->target == GL_ELEMENT_ARRAY_BUFFER && !slot->stale)
        state->by_draw->source->index_buffer = slot->name;
}

void fips_vertex_array_bound(struct fips_gl_state *state, GLuint name)
{
    if (state->by_draw) {
        take_index_buffer(state);
        state->by_draw->source = source_of(state->by_draw, name);
    }
    fips_target_forget(&state->targets, GL_ELEMENT_ARRAY_BUFFER);
}

void fips_vertex_arrays_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; state->by_draw && names && i < count; i++) {
        if (names[i] && names[i] == state->by_draw->source->name)
            fips_vertex_array_bound(state, 0);
        free((void *)fips_map_remove(&state->by_draw->sources, names[i]));
    }
}

void fips_index_buffer_attached(struct fips_gl_state *state, GLuint array, GLuint buffer)
{
    if (state->by_draw) {
        take_index_buffer(state);
        source_of(state->by_draw, array)->index_buffer = buffer;
    }
    fips_target_forget(&state->targets, GL_ELEMENT_ARRAY_BUFFER);
}

void fips_vertex_buffer_attached(struct fips_gl_state *state, int64_t array, GLuint attribute,
                                 GLuint buffer, uintptr_t offset)
{
    struct fips_vertex_source *source = state->by_draw ? source_of(state->by_draw, array) : NULL;
    if (!source || (source->is_open && attribute > source->attribute))
        return;
    source->is_open = true;
    source->attribute = attribute;
    source->buffer = buffer;
    source->offset = offset;
}

void fips_vertex_buffers_attached(struct fips_gl_state *state, int64_t array, GLuint first,
                                  GLsizei count, const GLuint *buffers, const GLintptr *offsets)
{
    if (count > 0 && buffers && offsets)
        fips_vertex_buffer_attached(state, array, first, *buffers, (uintptr_t)*offsets);
}

void fips_vertex_pointer_set(struct fips_gl_state *state, GLuint attribute, const void *pointer)
{
    fips_vertex_buffer_attached(state, FIPS_BOUND, attribute,
                                fips_bound_object(state, GL_ARRAY_BUFFER), (uintptr_t)pointer);
}

const struct fips_vertex_source *fips_vertex_source_use(struct fips_gl_state *state)
{
    take_index_buffer(state);
    state->by_draw->source->is_open = false;
    return state->by_draw->source;
}

void fips_texture_unit_selected(struct fips_gl_state *state, GLenum unit)
{
    if (state->by_draw && state->list_mode != GL_COMPILE)
        state->by_draw->unit = unit - GL_TEXTURE0;
}

void fips_textures_bound(struct fips_gl_state *state, int64_t first, GLsizei count,
                         const GLuint *names)
{
    struct fips_draw_state *draws = state->by_draw;
    fips_watched_textures_bound(state, count, names);
    if (!draws || state->list_mode == GL_COMPILE)
        return;
    first = first == FIPS_BOUND ? (int64_t)draws->unit : first;
    for (GLsizei i = 0; i < count && first + i < FIPS_TEXTURE_UNITS; i++)
        draws->textures[first + i] = names ? names[i] : 0;
}
