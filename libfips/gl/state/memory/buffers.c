#include "gl/state/memory/buffers.h"

static enum fips_memory_class class_of(GLenum target)
{
    if (target == GL_ARRAY_BUFFER || target == GL_ELEMENT_ARRAY_BUFFER)
        return FIPS_MEMORY_VERTEX_BUFFERS;
    return target == GL_UNIFORM_BUFFER ? FIPS_MEMORY_UNIFORM_BUFFERS : FIPS_MEMORY_OTHER_BUFFERS;
}

struct buffer {
    struct fips_storage storage;
    bool classified;
};

const size_t fips_buffer_record_size = sizeof(struct buffer);

/* Copy targets say nothing about what a buffer is for. */
static bool tells_purpose(GLenum target)
{
    return target && target != GL_COPY_READ_BUFFER && target != GL_COPY_WRITE_BUFFER;
}

static void store(struct fips_gl_state *state, struct buffer *buffer, GLuint name,
                  enum fips_memory_class class, uint64_t bytes)
{
    fips_storage_set(state->recorder, &buffer->storage,
                     (struct fips_item_facts){
                         .bytes = bytes, .type = FIPS_OBJECT_BUFFER, .class = class, .name = name});
}

void fips_buffer_used_as(struct fips_gl_state *state, GLenum target, GLuint name)
{
    if (!tells_purpose(target))
        return;
    pthread_mutex_lock(&state->group->lock);
    struct buffer *buffer =
        name ? fips_map_object(&state->group->buffers, name, sizeof *buffer) : NULL;
    if (buffer && !buffer->classified) {
        store(state, buffer, name, class_of(target), buffer->storage.item.facts.bytes);
        buffer->classified = true;
    }
    pthread_mutex_unlock(&state->group->lock);
    state->targets.classified[name % FIPS_COUNT(state->targets.classified)] = name;
}

void fips_buffers_used_as(struct fips_gl_state *state, GLenum target, GLsizei count,
                          const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        fips_buffer_used_as(state, target, names[i]);
}

void fips_buffer_stored(struct fips_gl_state *state, GLenum target, GLuint name, GLsizeiptr size)
{
    if (size < 0 || !(name = target ? fips_bound_object(state, target) : name))
        return;
    struct fips_share_group *group = state->group;
    pthread_mutex_lock(&group->lock);
    struct buffer *buffer = fips_map_object(&group->buffers, name, sizeof *buffer);
    if (buffer) {
        store(state, buffer, name,
              buffer->classified ? buffer->storage.item.facts.class : class_of(target),
              (uint64_t)size);
        buffer->classified |= tells_purpose(target);
        if (!buffer->classified)
            group->has_unclassified_buffers = true;
    }
    pthread_mutex_unlock(&group->lock);
}
