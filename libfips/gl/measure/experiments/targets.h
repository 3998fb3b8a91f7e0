/* Private framebuffers in the image of the program's. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/kit.h"

enum {
    FIPS_MAX_DRAW_BUFFERS = 8
};

/* Has no padding, so that two can be compared as bytes. */
struct fips_draw_target {
    uint32_t pass;
    GLuint first_colour; /* the object that is attached */
    struct fips_size size;
    GLint samples;
    GLenum colours[FIPS_MAX_DRAW_BUFFERS]; /* formats by draw buffer; 0 for none */
    unsigned alphas;                       /* a bit for each of those whose alpha is real */
    GLenum depth_stencil;                  /* a format, or 0 */
    GLbitfield planes;                     /* which of those two are attached */
};

/* The program's draw framebuffer. `window` is zero if its size has not been measured. False if no
 * private one can stand in for it. */
bool fips_target_describe(struct fips_kit *kit, uint32_t pass, struct fips_size window,
                          struct fips_draw_target *target);

/* Makes a framebuffer, binds it for drawing, and fills its colours with white as far as the colour
 * mask lets it. Only the framebuffer has a name afterwards. 0 on failure. */
GLuint fips_target_create(struct fips_kit *kit, const struct fips_draw_target *target);

/* The planes that the next draw is tested against. */
GLbitfield fips_target_tested_planes(const struct fips_kit *kit,
                                     const struct fips_draw_target *target);

/* From the program's draw framebuffer to the one that is bound for drawing. False if that cannot be
 * done. */
bool fips_target_copy_planes(struct fips_kit *kit, const struct fips_draw_target *target);

/* Likewise, from its read buffer to every draw buffer, where the driver can. */
void fips_target_copy_colours(struct fips_kit *kit, const struct fips_draw_target *target);

bool fips_format_is_float(GLenum format);

/* One colour buffer as RGBA, bottom row first; `type` is GL_UNSIGNED_BYTE, or GL_FLOAT for such a
 * format. Of the program's framebuffer, only the first can be read. Changes the bindings. */
bool fips_target_read(struct fips_kit *kit, GLuint framebuffer,
                      const struct fips_draw_target *target, unsigned index, GLenum type,
                      void *rgba);
