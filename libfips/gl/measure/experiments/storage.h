/* Private copies of the storage buffers, atomic counters and images that a shader may write. Each
 * repeat starts from the program's contents, and leaves them alone. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/samples.h"
#include "gl/measure/ports.h"
#include "sinks/experiments/task.h"

enum {
    FIPS_MAX_STORES = 64
};

struct fips_stores {
    /* A range of a buffer, or a level of a texture. */
    struct fips_store {
        enum fips_port_kind kind;
        GLuint original, copies[2];
        GLint64 start, end;
        GLint level;
        GLenum target, format;
        uint32_t size[3];
    } all[FIPS_MAX_STORES];
    /* How the program has bound them. Several ports may share one. */
    struct fips_store_binding {
        enum fips_port_kind kind;
        GLuint unit;
        struct fips_store *store;
        GLint64 start, size;
        GLint is_layered, layer, access, format;
    } bindings[FIPS_MAX_STORES];
    size_t count, binding_count;
    uint64_t bytes; /* of one copy of them all */
};

/* Finds those of the next draw or dispatch. With `takes_inputs`, even those that its shaders
 * declare to be readonly. */
enum fips_refusal fips_stores_find(struct fips_stores *stores, struct fips_kit *kit,
                                   const struct fips_origins *origins, bool takes_inputs);

/* Binds fresh copies, as number 0 or 1, or with `drops_images` no images at all. If this fails, no
 * repeat may be made. Restoring follows either way. */
bool fips_stores_replace(struct fips_stores *stores, struct fips_kit *kit, int copy,
                         bool drops_images);
void fips_stores_restore(const struct fips_stores *stores, struct fips_kit *kit);

/* Adds to the result how the two copies differ. */
void fips_stores_compare(const struct fips_stores *stores, struct fips_kit *kit,
                         struct fips_task_result *result);

void fips_stores_delete(struct fips_stores *stores, const struct fips_kit *kit);
