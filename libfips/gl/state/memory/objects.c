#include "gl/state/memory/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/memory/buffers.h"
#include "gl/state/memory/textures.h"

static void copy_label(struct fips_object_facts *facts, const char *label)
{
    snprintf(facts->label, sizeof facts->label, "%s", label ? label : "");
}

void fips_object_describe(struct fips_gl_state *state, GLenum type, GLuint name,
                          struct fips_object_facts *facts)
{
    *facts = (struct fips_object_facts){0};
    if (type == GL_VERTEX_ARRAY) {
        copy_label(facts, (const char *)fips_map_get(&state->vertex_array_labels, name));
        return;
    }
    pthread_mutex_lock(&state->group->lock);
    const struct fips_storage *storage =
        (void *)fips_map_get(fips_objects_of(state->group, type), name);
    if (storage) {
        copy_label(facts, storage->item.facts.label);
        facts->bytes = storage->item.facts.bytes;
        memcpy(facts->shape, storage->item.facts.shape, sizeof facts->shape);
    }
    pthread_mutex_unlock(&state->group->lock);
}

void fips_object_set_label(struct fips_gl_state *state, GLenum type, GLuint name, const char *label,
                           size_t length)
{
    if (!name)
        return;
    char *copy = length ? strndup(label, length) : NULL;
    if (type == GL_VERTEX_ARRAY) {
        fips_vertex_array_labels_drop(state, 1, &name);
        if (copy && !fips_map_put(&state->vertex_array_labels, name, (uintptr_t)copy))
            free(copy);
        return;
    }
    pthread_mutex_lock(&state->group->lock);
    struct fips_storage *storage =
        fips_map_object(fips_objects_of(state->group, type), name,
                        type == GL_BUFFER ? fips_buffer_record_size : fips_texture_record_size);
    if (storage)
        fips_storage_relabel(state->recorder, storage, copy);
    else
        free(copy);
    pthread_mutex_unlock(&state->group->lock);
}

void fips_vertex_array_labels_drop(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        free((void *)fips_map_remove(&state->vertex_array_labels, names[i]));
}
