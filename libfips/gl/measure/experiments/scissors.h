/* Confines draws to a part of their target, in whichever viewport their shaders choose. These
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

/* To that box; with `intersects`, to what the program's own scissors leave of it. */
void fips_scissors_narrow(struct fips_scissors *scissors, const struct fips_kit *kit,
                          struct fips_box box, bool intersects);
void fips_scissors_restore(const struct fips_scissors *scissors, const struct fips_kit *kit);
