/* The bytes that the program has asked for, per object. Guarded by the share group's lock. */
#pragma once

#include "gl/state/state.h"

/* The first member of every object in a share group's buffers, textures and renderbuffers. */
struct fips_storage {
    struct fips_item item; /* its facts change only through the recorder, and own their label */
    /* See resources.h. */
    uint32_t resource;       /* its name in the catalog, or 0 */
    uint16_t written_levels; /* a bit for each that the GPU may write */
    uint8_t uses;            /* enum fips_resource_use */
    bool is_watched;         /* or has been */
};

/* Passes the new facts on to the process's totals and inventory. It keeps the label. */
void fips_storage_set(struct fips_recorder *recorder, struct fips_storage *storage,
                      struct fips_item_facts facts);

/* Takes over `label`, which may be NULL. */
void fips_storage_relabel(struct fips_recorder *recorder, struct fips_storage *storage,
                          char *label);

/* Frees every object, and takes its bytes off the totals. */
void fips_storage_clear(struct fips_recorder *recorder, struct fips_map *objects);

/* Takes the lock itself. */
void fips_storage_deleted(struct fips_gl_state *state, struct fips_map *objects, GLsizei count,
                          const GLuint *names);

/* `type` is GL_BUFFER, GL_TEXTURE or GL_RENDERBUFFER. */
static inline struct fips_map *fips_objects_of(struct fips_share_group *group, GLenum type)
{
    if (type == GL_BUFFER)
        return &group->buffers;
    return type == GL_TEXTURE ? &group->textures : &group->renderbuffers;
}
