#include "analysis/trend_words.h"

#include <inttypes.h>

#include "analysis/hitches.h"
#include "analysis/prose.h"

const char *fips_trend_what(const struct fips_trend *trend)
{
    return trend->is_memory                   ? "memory_bytes"
           : trend->series == FIPS_SERIES_GPU ? "gpu_ms"
                                              : "frame_ms";
}

static void add_bytes(struct fips_text *text, const char *before, double bytes)
{
    bool is_large = bytes >= 1 << 20;
    fips_prose_figure(text, before, bytes / (is_large ? 1 << 20 : 1 << 10),
                      is_large ? " MiB" : " KiB");
}

/* The look-alikes that have grown: they hold just the growth, or more than there was before it. */
static const struct fips_object *find_objects(const struct fips_trend *trend,
                                              const struct fips_objects *objects)
{
    double growth = trend->last - trend->first;
    for (const struct fips_object *it = objects->all; it < objects->all + objects->count; it++) {
        double bytes = (double)it->bytes * it->count;
        if (it->class == trend->class && it->count > 1 &&
            (bytes >= trend->first + growth / 2 || __builtin_fabs(bytes - growth) < 0.1 * growth))
            return it;
    }
    return NULL;
}

static void describe_memory(const struct fips_trend *trend, const struct fips_objects *objects,
                            struct fips_text *text)
{
    static const char *const titles[] = {"Vertex and index buffers", "Uniform buffers", "Buffers",
                                         "Textures", "Render targets"};
    fips_text_add(text, titles[trend->class]);
    add_bytes(text, " grow by ", trend->per_second);
    fips_text_add(text, " a second");
    const struct fips_object *alike = find_objects(trend, objects);
    if (!alike) {
        add_bytes(text, ", to ", trend->last);
        return;
    }
    fips_text_format(text, ": %" PRIu32 " of %s", alike->count, alike->shape);
    if (!*alike->shape)
        add_bytes(text, "", (double)alike->bytes);
    if (*alike->label)
        fips_text_format(text, " \"%s\"", alike->label);
    if (objects->made[alike->type] && !objects->deleted[alike->type])
        fips_text_add(text, ", none deleted");
}

static void describe_time(const struct fips_trend *trend, const struct fips_catalog *catalog,
                          struct fips_text *text)
{
    static const char *const subjects[] = {"Frame time", "GPU time", "The program's CPU time",
                                           "The driver's CPU time"};
    static const char *const parts[] = {"", ", on the GPU", ", in the program's own code",
                                        ", in GL calls"};
    fips_text_add(text, subjects[trend->series]);
    fips_prose_figure(text, " grows by ", trend->per_second / 1e6, " ms a second");
    fips_prose_figure(text, ", from ", trend->first / 1e6, "");
    fips_prose_figure(text, " to ", trend->last / 1e6, " ms");
    fips_text_add(text, parts[trend->part]);
    if (trend->row) {
        fips_text_add(text, ", in ");
        fips_row_name(catalog, trend->row, text);
    }
    if (trend->last_draws > 1.2 * trend->first_draws + 1)
        fips_text_format(text, "; draws a frame go from %" PRIu64 " to %" PRIu64,
                         (uint64_t)(trend->first_draws + 0.5), (uint64_t)(trend->last_draws + 0.5));
}

void fips_trend_describe(const struct fips_trend *trend, const struct fips_source *source,
                         struct fips_text *text)
{
    const struct fips_catalog *catalog = source->catalog;
    if (trend->is_memory)
        describe_memory(trend, &catalog->objects, text);
    else
        describe_time(trend, catalog, text);
    if (trend->last_frame - trend->first_frame < source->totals->sums.frames * 3 / 4)
        fips_text_format(text, " (frames %" PRIu64 "-%" PRIu64 ")", trend->first_frame,
                         trend->last_frame);
    fips_text_add(text, ".");
}
