#include "gl/state/memory/uploads.h"

#include "gl/state/memory/storage.h"

/* A getter may stall a threaded driver. An upload of this size costs about as much anyway. */
enum {
    WORTH_ASKING_BYTES = 16384
};
static const uint64_t whole_object = UINT64_MAX;

static void count(struct fips_gl_state *state, struct fips_map *objects, GLenum target, GLuint name,
                  uint64_t bytes)
{
    if (!name && bytes &&
        (bytes >= WORTH_ASKING_BYTES || !fips_target_is_stale(&state->targets, target)))
        name = fips_bound_object(state, target);
    if (!name || !bytes)
        return;
    pthread_mutex_lock(&state->group->lock);
    struct fips_storage *storage = (void *)fips_map_get(objects, name);
    if (storage)
        fips_item_count_upload(&storage->item, state->slicer.plan.frame,
                               bytes == whole_object ? storage->item.facts.bytes : bytes);
    pthread_mutex_unlock(&state->group->lock);
}

void fips_buffer_uploaded(struct fips_gl_state *state, GLenum target, GLuint name, uint64_t bytes)
{
    count(state, &state->group->buffers, target, name, bytes);
}

void fips_texture_uploaded(struct fips_gl_state *state, GLenum target, GLuint name, uint64_t bytes)
{
    count(state, &state->group->textures, fips_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target,
          name, bytes);
}

void fips_buffer_mapped(struct fips_gl_state *state, GLenum target, GLuint name, GLsizeiptr length,
                        GLbitfield access)
{
    if ((access & (GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_PERSISTENT_BIT)) ==
        GL_MAP_WRITE_BIT)
        fips_buffer_uploaded(state, target, name, length < 0 ? whole_object : (uint64_t)length);
}
