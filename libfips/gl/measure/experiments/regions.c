#include "gl/measure/experiments/regions.h"

#include <string.h>

#include "gl/driver/formats.h"

enum {
    BAND_PIXELS = 1920 * 1200, /* so that the usual window is compared in one frame */
    MOST_VIEWPORTS = 32
};

struct fips_box fips_box_from_gl(const GLint values[4], int margin)
{
    int64_t left = FIPS_MAX((int64_t)values[0] - margin, 0),
            bottom = FIPS_MAX((int64_t)values[1] - margin, 0);
    int64_t right = (int64_t)values[0] + values[2] + margin,
            top = (int64_t)values[1] + values[3] + margin;
    return (struct fips_box){(uint32_t)left, (uint32_t)bottom, (uint32_t)FIPS_MAX(right - left, 0),
                             (uint32_t)FIPS_MAX(top - bottom, 0)};
}

static struct fips_box box_at(const struct fips_kit *kit, GLenum name, struct fips_box whole)
{
    GLint values[4] = {0};
    kit->driver->GetIntegerv(name, values);
    /* A viewport may have fractions. */
    return fips_box_intersect(whole, fips_box_from_gl(values, name == GL_VIEWPORT));
}

/* A shader may choose any of them. */
static bool viewports_differ(const struct fips_kit *kit)
{
    GLint count = kit->ScissorIndexed ? fips_kit_integer(kit, GL_MAX_VIEWPORTS) : 1, first[9] = {0};
    for (GLuint i = 0; count > 1 && i < (GLuint)FIPS_MIN(count, MOST_VIEWPORTS); i++) {
        GLint own[9] = {[8] = kit->IsEnabledi && kit->IsEnabledi(GL_SCISSOR_TEST, i)};
        kit->GetIntegeri_v(GL_VIEWPORT, i, own);
        kit->GetIntegeri_v(GL_SCISSOR_BOX, i, own + 4);
        if (!i)
            memcpy(first, own, sizeof own);
        if (memcmp(first, own, sizeof own) != 0)
            return true;
    }
    return false;
}

/* Samples are compared by a shader that takes whole images. Wide points and lines reach past the
 * viewport, and later stages or the polygon mode can make them from triangles. */
struct fips_box fips_region_of_draw(const struct fips_kit *kit,
                                    const struct fips_draw_target *target,
                                    const struct fips_origins *origins, GLenum mode)
{
    struct fips_box region = fips_box_of(target->size);
    if (target->samples || viewports_differ(kit))
        return region;
    if (kit->driver->IsEnabled(GL_SCISSOR_TEST))
        region = box_at(kit, GL_SCISSOR_BOX, region);
    GLint polygons[2] = {GL_FILL};
    if (!kit->driver->is_es)
        kit->driver->GetIntegerv(GL_POLYGON_MODE, polygons);
    const char *sources = fips_origin_sources(kit, origins->current);
    bool is_clipped = mode >= GL_TRIANGLES && mode <= GL_POLYGON && *polygons == GL_FILL &&
                      (!origins->count || (*sources && !strstr(sources, "geometry:")));
    return is_clipped ? box_at(kit, GL_VIEWPORT, region) : region;
}

struct fips_box fips_region_of_band(const struct fips_draw_target *target, uint32_t band)
{
    struct fips_box whole = fips_box_of(target->size);
    uint32_t rows = target->samples ? whole.height : BAND_PIXELS / whole.width;
    return fips_box_intersect(whole, (struct fips_box){0, band * rows, whole.width, rows});
}

uint64_t fips_region_bytes(const struct fips_draw_target *target, struct fips_box region)
{
    uint64_t bytes = target->planes ? fips_image_bytes(target->depth_stencil, 0, 1, 1, 1) : 0;
    for (size_t i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++)
        bytes += target->colours[i] ? fips_image_bytes(target->colours[i], 0, 1, 1, 1) : 0;
    return 2 * bytes * (uint64_t)FIPS_MAX(target->samples, 1) * (region.x + region.width) *
           (region.y + region.height);
}
