/* Reads the outputs of a private framebuffer without loss: its colours, depth and stencil. These
 * need an entered kit. */
#pragma once

#include "gl/measure/experiments/targets.h"

enum {
    FIPS_MOST_PIXEL_BYTES = 16
};

/* How an output's pixels are read. */
struct fips_pixel_layout {
    GLenum format, type; /* for glReadPixels */
    size_t bytes;        /* of a pixel */
    unsigned channels;   /* a bit for each that the program's attachment has */
    bool is_integer;
};

struct fips_pixel_layout fips_output_layout(const struct fips_draw_target *target,
                                            enum fips_output output);

/* The target's region, bottom row first; multisampled pixels are resolved. Changes the bindings. */
bool fips_output_read(struct fips_kit *kit, GLuint framebuffer,
                      const struct fips_draw_target *target, enum fips_output output, void *pixels);

/* An integer as it is, and anything else in 255ths, which need not lie between 0 and 255. */
double fips_pixel_value(const struct fips_pixel_layout *layout, const void *pixel, size_t channel);
