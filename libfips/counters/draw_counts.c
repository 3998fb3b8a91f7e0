#include "counters/draw_counts.h"

#define AT FIPS_COUNTER_AT

/* By GL's mode numbers. A quad counts as two triangles. */
static const struct {
    uint8_t least, skipped, step, each;
    uint8_t total, topology;
} modes[] = {
    {1, 0, 1, 1, AT(points), 0},
    {2, 0, 2, 1, AT(lines), AT(lines_independent)},
    {2, 0, 1, 1, AT(lines), AT(lines_loop)},
    {2, 1, 1, 1, AT(lines), AT(lines_strip)},
    {3, 0, 3, 1, AT(triangles), AT(triangles_independent)},
    {3, 2, 1, 1, AT(triangles), AT(triangles_strip)},
    {3, 2, 1, 1, AT(triangles), AT(triangles_fan)},
    {4, 0, 4, 2, AT(triangles), AT(triangles_independent)},
    {4, 2, 2, 2, AT(triangles), AT(triangles_strip)},
    {3, 2, 1, 1, AT(triangles), AT(triangles_fan)},
    {4, 0, 4, 1, AT(lines), AT(lines_independent)},
    {4, 3, 1, 1, AT(lines), AT(lines_strip)},
    {6, 0, 6, 1, AT(triangles), AT(triangles_independent)},
    {6, 4, 2, 1, AT(triangles), AT(triangles_strip)},
    {1, 0, 1, 0, 0, 0}, /* patches: the tessellator decides */
    {1, 0, 1, 0, 0, 0}, /* FIPS_NO_MODE */
};

void fips_draw_counts_init(struct fips_draw_counts *counts)
{
    for (int mode = 0; mode < FIPS_MODES; mode++) {
        uint64_t step = modes[mode].step;
        counts->arrays[mode] = counts->elements[mode] = counts->restarted[mode] =
            (struct fips_mode_count){.reciprocal = ((UINT64_C(1) << 33) + step - 1) / step,
                                     .least = modes[mode].least,
                                     .skipped = modes[mode].skipped};
    }
    counts->indexed = counts->elements;
}

static void clear(struct fips_mode_count *count)
{
    count->calls = count->vertices = count->primitives = 0;
}

void fips_draw_counts_take(struct fips_draw_counts *counts, union fips_counters *counters)
{
    for (int mode = 0; mode < FIPS_MODES; mode++) {
        struct fips_mode_count *arrays = &counts->arrays[mode], *elements = &counts->elements[mode],
                               *restarted = &counts->restarted[mode];
        uint64_t calls = arrays->calls + elements->calls + restarted->calls + counts->unknown[mode];
        if (!calls)
            continue;
        counters->draw_calls += calls;
        if (mode != FIPS_NO_MODE)
            counters->all[AT(draws_points) + mode] += calls;
        counters->draws_arrays += arrays->calls;
        counters->draws_elements += elements->calls + restarted->calls;
        counters->draws_uncounted +=
            modes[mode].each ? restarted->calls + counts->unknown[mode] : calls;
        counters->vertices += arrays->vertices;
        counters->indices += elements->vertices + restarted->vertices;

        uint64_t primitives = (arrays->primitives + elements->primitives) * modes[mode].each;
        counters->all[modes[mode].total] += primitives;
        if (modes[mode].topology)
            counters->all[modes[mode].topology] += primitives;
        clear(arrays);
        clear(elements);
        clear(restarted);
        counts->unknown[mode] = 0;
    }
}
