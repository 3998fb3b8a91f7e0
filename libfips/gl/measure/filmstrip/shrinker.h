/* Shrinks a window on the GPU and reads it back without waiting. Its GL objects and state belong to
 * the helper context, which must be current, and go with it. */
#pragma once

#include "gl/measure/kit.h"
#include "recorder/thumbnail.h"

enum {
    FIPS_SHRINKER_SLOTS = 4,
    FIPS_SHRINKER_STAGES = 12
};

struct fips_shrinker {
    const struct fips_gl_state *program;
    struct fips_driver driver;
    struct fips_kit kit;
    struct fips_shrinker_stage {
        GLuint framebuffer, renderbuffer;
        GLenum format;
        struct fips_size size;
    } stages[FIPS_SHRINKER_STAGES];
    struct fips_shrinker_slot {
        GLuint buffer;
        GLsync fence;
        uint64_t frame;
        struct fips_size size;
    } slots[FIPS_SHRINKER_SLOTS];
    unsigned started, collected;
};

/* `program` is the state of the program's context. False if the helper context lacks something. */
bool fips_shrinker_init(struct fips_shrinker *shrinker, const struct fips_gl_state *program);

/* False if the GPU cannot shrink this window. With every slot in use, waits for the oldest. */
bool fips_shrinker_start(struct fips_shrinker *shrinker, struct fips_size window, uint64_t frame);

/* Writes the thumbnails that are ready, or with `wait` all of them. */
void fips_shrinker_collect(struct fips_shrinker *shrinker, bool wait);

static inline bool fips_shrinker_is_busy(const struct fips_shrinker *shrinker)
{
    return shrinker->started != shrinker->collected;
}
