/*
 * Which object is bound to each buffer, texture and renderbuffer target. Binds are frequent, so
 * they only store the name. Where that may be stale, the next allocation asks the driver; programs
 * mostly bind just before they allocate, so that is rare.
 */
#pragma once

#include "gl/driver/driver.h"

/* The least number that gives every target a slot of its own. */
enum {
    FIPS_TARGET_SLOTS = 104
};

struct fips_targets {
    struct fips_target {
        GLenum target;
        GLuint name;
        uint32_t stale;      /* for buffers */
        uint32_t unit_epoch; /* for textures: current if it equals the one below */
    } slots[FIPS_TARGET_SLOTS];
    uint32_t unit_epoch;
    GLuint classified[256]; /* buffers whose memory class is settled */
};

/* These return true, as a `quick` hook in specs/calls.txt does when it has dealt with the call. */

static inline bool fips_target_bind(struct fips_targets *targets, GLenum target, GLuint name)
{
    targets->slots[target % FIPS_TARGET_SLOTS] =
        (struct fips_target){target, name, false, targets->unit_epoch};
    return true;
}

static inline bool fips_target_forget(struct fips_targets *targets, GLenum target)
{
    targets->slots[target % FIPS_TARGET_SLOTS].stale = true;
    return true;
}

static inline bool fips_targets_forget_textures(struct fips_targets *targets)
{
    targets->unit_epoch++;
    return true;
}

void fips_targets_forget(struct fips_targets *targets);

static inline bool fips_is_cube_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

/* Whether it would take a getter to know the bound object. */
bool fips_target_is_stale(const struct fips_targets *targets, GLenum target);

/* The bound object, or 0. */
GLuint fips_target_object(struct fips_targets *targets, const struct fips_driver *driver,
                          bool may_ask, GLenum target);

/* The target that this texture was last bound to, if it is still there; else 0. */
GLenum fips_target_of_texture(const struct fips_targets *targets, GLuint name);
