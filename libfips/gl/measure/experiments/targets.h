/* Private framebuffers in the image of the program's. These need an entered kit. */
#pragma once

#include "gl/measure/filmstrip/helper.h"
#include "gl/measure/kit.h"
#include "gl/state/scopes/framebuffers.h"
#include "records/outputs.h"

enum {
    FIPS_MAX_DRAW_BUFFERS = FIPS_OUTPUT_DEPTH
};

/* Has no padding, so that two can be compared as bytes. An image is a window, a renderbuffer, or
 * one level and layer of a texture. */
struct fips_draw_target {
    uint64_t image;      /* identifies the first that is drawn to, in any context */
    uint64_t all_images; /* likewise, all of them together */
    uint32_t pass;
    struct fips_size size;
    struct fips_box region; /* that is copied and read; a private framebuffer ends with it */
    GLint samples;
    GLenum colours[FIPS_MAX_DRAW_BUFFERS];   /* formats by draw buffer; 0 for none */
    uint8_t channels[FIPS_MAX_DRAW_BUFFERS]; /* a bit for each that the program's own has */
    GLenum depth_stencil;                    /* a format, or 0 */
    GLbitfield planes;                       /* which of those two are attached */
};

/* For glBlitFramebuffer. */
static inline GLbitfield fips_output_bit(enum fips_output output)
{
    return output == FIPS_OUTPUT_DEPTH     ? GL_DEPTH_BUFFER_BIT
           : output == FIPS_OUTPUT_STENCIL ? GL_STENCIL_BUFFER_BIT
                                           : GL_COLOR_BUFFER_BIT;
}

/* The program's draw framebuffer. The window's size is zero if it has not been measured. False if
 * no private one can stand in for it. */
bool fips_target_describe(struct fips_kit *kit, uint32_t pass, const struct fips_window *window,
                          struct fips_draw_target *target);

/* The same for a target that has its size already, and is otherwise zeroed. */
bool fips_target_describe_bound(struct fips_kit *kit, const struct fips_window *window,
                                struct fips_draw_target *target);

/* Makes a framebuffer, and binds it for drawing. Only the framebuffer has a name afterwards. 0 on
 * failure. */
GLuint fips_target_create(struct fips_kit *kit, const struct fips_draw_target *target);

/* Fills the colours of the one that is bound for drawing with that grey, or integers with zero, as
 * far as the colour mask lets it. */
void fips_target_fill(struct fips_kit *kit, const struct fips_draw_target *target, GLfloat grey);

/* The planes that the next draw is tested against. */
GLbitfield fips_target_tested_planes(const struct fips_kit *kit,
                                     const struct fips_draw_target *target);

/* From the program's draw framebuffer to the one that is bound for drawing. False if that cannot be
 * done. */
bool fips_target_copy_planes(struct fips_kit *kit, const struct fips_draw_target *target);

/* Makes its first colour buffer the one that is read, until the kit's changes are undone. */
void fips_target_read_first_colour(struct fips_kit *kit);

/* Copies each colour buffer. Returns a bit for each that could not be copied. */
unsigned fips_target_copy_colours(struct fips_kit *kit, const struct fips_draw_target *target);

/* From `source` to the framebuffer that is bound for drawing, whatever the program's state. */
void fips_target_blit(struct fips_kit *kit, GLuint source, struct fips_box from, struct fips_box to,
                      GLbitfield bits);

/* A new framebuffer, bound for drawing and reading, with that image as its colour or its depth.
 * `target` is the texture's own. */
GLuint fips_target_attach(const struct fips_kit *kit, GLenum target,
                          const struct fips_attachment *image, bool is_depth);

/* A new framebuffer, bound for reading, with one sample for each pixel of that output. A colour
 * comes from the source's read buffer. 0 on failure. */
GLuint fips_target_resolve(struct fips_kit *kit, GLuint source,
                           const struct fips_draw_target *target, enum fips_output output);
