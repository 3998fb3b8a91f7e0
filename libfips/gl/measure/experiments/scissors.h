/* Confines draws to a corner of their target, in whichever viewport their shaders choose. These
 * need an entered kit. */
#pragma once

#include "gl/measure/kit.h"

enum {
    FIPS_MAX_VIEWPORTS = 32
};

/* The program's own. */
struct fips_scissors {
    struct fips_scissor {
        GLint box[4];
        bool is_on;
    } all[FIPS_MAX_VIEWPORTS];
    GLuint count;
};

/* To a square of that side. */
void fips_scissors_narrow(struct fips_scissors *scissors, const struct fips_kit *kit, GLint side);
void fips_scissors_restore(const struct fips_scissors *scissors, const struct fips_kit *kit);
