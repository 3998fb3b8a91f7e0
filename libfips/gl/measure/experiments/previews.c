#include "gl/measure/experiments/previews.h"

#include <math.h>
#include <stdlib.h>

enum {
    SUPERSAMPLING = 2 /* a blit that shrinks takes single texels, which alias */
};

/* Depth lies in a narrow range, which is stretched. The far plane is left out of it. Light has no
 * upper bound, and is exposed for its mean. */
static const char *make_visible(const struct fips_pixel_layout *layout, const uint8_t *pixels,
                                size_t count, uint8_t *rgba)
{
    bool is_depth = layout->format == GL_DEPTH_COMPONENT, is_grey = layout->channels == 1;
    double least = INFINITY, most = 0, sum = 0;
    for (size_t i = 0; i < count * (is_grey ? 1 : 3); i++) {
        double value = fabs(fips_pixel_value(layout, pixels + layout->bytes * (is_grey ? i : i / 3),
                                             is_grey ? 0 : i % 3));
        if (!isfinite(value) || (is_depth && (value > 254.9999 || value <= 0)))
            continue;
        least = FIPS_MIN(least, value);
        most = FIPS_MAX(most, value);
        sum += value;
    }
    bool is_stretched = is_depth || layout->is_integer, is_light = layout->type == GL_FLOAT;
    double mean = most > 255 ? sum / (double)count / (is_grey ? 1 : 3) : 0;
    least = least < most ? least : 0;
    for (size_t i = 0; i < 3 * count; i++) {
        double value =
            fabs(fips_pixel_value(layout, pixels + layout->bytes * (i / 3), is_grey ? 0 : i % 3));
        double share = is_stretched ? (value - least) / FIPS_MAX(most - least, 1e-9)
                       : mean > 0   ? value / (value + 3 * mean)
                                    : value / 255;
        share = share > 0 ? FIPS_MIN(share, 1) : 0;
        rgba[i / 3 * 4 + i % 3] =
            (uint8_t)(255 * (is_light && !is_depth ? sqrt(share) : share) + 0.5);
    }
    return is_depth ? "depth" : layout->is_integer ? "integer" : is_light ? "hdr" : NULL;
}

static struct fips_thumbnail *read_shrunk(struct fips_kit *kit, GLuint source,
                                          struct fips_draw_target target, enum fips_output output,
                                          struct fips_size size)
{
    struct fips_size whole = target.size;
    target.size = (struct fips_size){FIPS_MIN(size.width * SUPERSAMPLING, whole.width),
                                     FIPS_MIN(size.height * SUPERSAMPLING, whole.height)};
    target.region = fips_box_of(target.size);
    target.samples = 0;
    GLuint shrunk = fips_target_create(kit, &target);
    size_t count = (size_t)target.size.width * target.size.height;
    uint8_t *pixels = shrunk ? malloc(count * (FIPS_MOST_PIXEL_BYTES + 4)) : NULL;
    struct fips_thumbnail *thumbnail = NULL;
    if (pixels)
        fips_target_blit(kit, source, fips_box_of(whole), target.region, fips_output_bit(output));
    if (pixels && fips_output_read(kit, shrunk, &target, output, pixels)) {
        struct fips_pixel_layout layout = fips_output_layout(&target, output);
        uint8_t *rgba = pixels + count * FIPS_MOST_PIXEL_BYTES;
        const char *values = make_visible(&layout, pixels, count, rgba);
        if ((thumbnail = fips_thumbnail_create(size, rgba, target.size)))
            thumbnail->values = values;
    }
    free(pixels);
    kit->DeleteFramebuffers(1, &shrunk);
    return thumbnail;
}

struct fips_thumbnail *fips_preview_read(struct fips_kit *kit, GLuint source,
                                         const struct fips_draw_target *target,
                                         struct fips_size size)
{
    enum fips_output output = *target->colours ? FIPS_OUTPUT_COLOUR0 : FIPS_OUTPUT_DEPTH;
    struct fips_draw_target own = {.size = target->size,
                                   .region = fips_box_of(target->size),
                                   .samples = target->samples,
                                   .colours = {*target->colours},
                                   .channels = {*target->channels},
                                   .depth_stencil = target->depth_stencil,
                                   .planes = *target->colours ? 0 : target->planes};
    if (!*own.colours && !(own.planes & GL_DEPTH_BUFFER_BIT))
        return NULL;
    size_t changes = kit->change_count;
    GLuint programs = kit->draw_framebuffer, resolved = 0;
    struct fips_thumbnail *thumbnail = NULL;
    kit->draw_framebuffer = source;
    fips_target_read_first_colour(kit);
    if (!own.samples || (resolved = fips_target_resolve(kit, source, &own, output)))
        thumbnail = read_shrunk(kit, resolved ? resolved : source, own, output, size);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    fips_kit_undo(kit, changes);
    kit->draw_framebuffer = programs;
    kit->DeleteFramebuffers(1, &resolved);
    fips_kit_failed(kit);
    return thumbnail;
}
