/* The bytes that the program has asked for, per object. Guarded by the share group's lock. */
#pragma once

#include "gl/state/state.h"

/* The first member of every object in a share group's buffers, textures and renderbuffers. */
struct fips_storage {
    uint64_t bytes;
    enum fips_memory_class class;
    char *label; /* may be NULL */
};

/* Passes the difference on to the process's totals. */
void fips_storage_set(struct fips_recorder *recorder, struct fips_storage *storage,
                      enum fips_memory_class class, uint64_t bytes);

/* Frees every object, and takes its bytes off the totals. */
void fips_storage_clear(struct fips_recorder *recorder, struct fips_map *objects);

/* Takes the lock itself. */
void fips_storage_deleted(struct fips_gl_state *state, struct fips_map *objects, GLsizei count,
                          const GLuint *names);
