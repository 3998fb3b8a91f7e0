#include "gl/state/memory/resources.h"

#include "recorder/names.h"

/* Takes the group's lock, even if it returns NULL. */
static struct fips_storage *lock_storage(struct fips_gl_state *state, GLenum type, GLuint name)
{
    pthread_mutex_lock(&state->group->lock);
    return name ? (void *)fips_map_get(fips_objects_of(state->group, type), name) : NULL;
}

static void add_uses(const struct fips_gl_state *state, struct fips_storage *storage, unsigned uses)
{
    if (storage->resource && uses & ~storage->uses)
        fips_name_rule_out(state->recorder, storage->resource, (uint8_t)uses);
    storage->uses |= uses;
}

static void give_name(const struct fips_gl_state *state, struct fips_storage *storage, GLenum type,
                      GLuint name)
{
    const struct fips_item_facts *facts = &storage->item.facts;
    storage->resource = fips_name_find(
        state->recorder,
        &(struct fips_new_name){.kind = FIPS_NAME_RESOURCE,
                                .number = name,
                                .hash = type == GL_BUFFER    ? FIPS_RESOURCE_BUFFER
                                        : type == GL_TEXTURE ? FIPS_RESOURCE_TEXTURE
                                                             : FIPS_RESOURCE_RENDERBUFFER,
                                .label = facts->label,
                                .detail = facts->shape},
        (uintptr_t)state->group);
    /* An image that no call has allocated comes from another API. */
    unsigned uses = storage->uses | (facts->bytes ? 0 : FIPS_WAS_SHARED);
    storage->uses = 0;
    add_uses(state, storage, uses);
}

uint32_t fips_resource_find(struct fips_gl_state *state, GLenum type, GLuint name, bool is_written)
{
    struct fips_storage *storage = lock_storage(state, type, name);
    if (storage && is_written && type == GL_BUFFER) {
        storage->written_levels = 1;
        state->group->has_written_buffers = true;
    }
    if (storage && !storage->resource &&
        (is_written || storage->written_levels || type == GL_RENDERBUFFER))
        give_name(state, storage, type, name);
    uint32_t resource = storage ? storage->resource : 0;
    pthread_mutex_unlock(&state->group->lock);
    return resource;
}

void fips_resource_used(struct fips_gl_state *state, GLenum type, GLuint name, unsigned uses)
{
    struct fips_storage *storage = lock_storage(state, type, name);
    if (storage)
        add_uses(state, storage, uses);
    pthread_mutex_unlock(&state->group->lock);
}

void fips_texture_written(struct fips_gl_state *state, GLuint name, unsigned levels)
{
    struct fips_storage *storage = lock_storage(state, GL_TEXTURE, name);
    if (storage) {
        storage->written_levels |= levels;
        state->group->has_written_textures = true;
    }
    pthread_mutex_unlock(&state->group->lock);
}

bool fips_texture_watch(struct fips_gl_state *state, GLuint name)
{
    struct fips_storage *storage = lock_storage(state, GL_TEXTURE, name);
    _Atomic uint32_t *slot = fips_watch_slot(state->group, name);
    bool is_first = storage && !storage->is_watched;
    /* A texture that cannot be watched has to be taken for bound. */
    if (is_first && *slot != name && fips_watch_slot(state->group, *slot) == slot)
        add_uses(state, storage, FIPS_WAS_BOUND);
    else if (is_first)
        *slot = name;
    if (is_first)
        storage->is_watched = true;
    pthread_mutex_unlock(&state->group->lock);
    return is_first;
}

void fips_watched_textures_bound(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        if (fips_textures_are_unwatched(state, 1, &names[i]))
            continue;
        fips_texture_unwatch(state->group, names[i]);
        fips_resource_used(state, GL_TEXTURE, names[i], FIPS_WAS_BOUND);
    }
}

void fips_images_bound(struct fips_gl_state *state, GLsizei count, const GLuint *names, GLint level,
                       GLenum access)
{
    fips_watched_textures_bound(state, count, names);
    for (GLsizei i = 0; names && access != GL_READ_ONLY && i < count; i++)
        fips_texture_written(state, names[i], 1U << (level & 15));
}
