#include "gl/state/api_counters/draw_counts.h"

#include "base/util.h"

#define AT FIPS_COUNTER_AT

/* By GL's mode numbers. A run of n >= `least` vertices makes (n - skipped) / step * each
 * primitives, which go to the counters `total` and `topology`. A quad counts as two triangles. */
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
    for (size_t i = 0; i < FIPS_COUNT(counts->all); i++)
        counts->all[i] = (struct fips_mode_count){.least = INT32_MAX, .reciprocal = 1};
    fips_draw_counts_set_restart(counts, false);
}

void fips_draw_counts_open(struct fips_draw_counts *counts, struct fips_mode_count *count)
{
    size_t index = (size_t)(count - counts->all), mode = index % FIPS_MODES;
    /* Lemire's test for divisibility. For a step of 1 both numbers wrap, and it always holds. */
    uint64_t limit = UINT64_MAX / modes[mode].step;
    *count = (struct fips_mode_count){.reciprocal = limit + 1,
                                      .multiple_limit = limit,
                                      .least = modes[mode].least,
                                      .step = modes[mode].step};
    counts->used |= UINT64_C(1) << index;
}

static void count_calls(union fips_counters *counters, int mode, uint64_t calls,
                        bool primitives_known)
{
    counters->draw_calls += calls;
    counters->draws_uncounted += primitives_known ? 0 : calls;
    if (mode != FIPS_NO_MODE)
        counters->all[AT(draws_points) + mode] += calls;
}

static void take(struct fips_mode_count *count, int mode, bool indexed, bool primitives_known,
                 union fips_counters *counters)
{
    uint64_t calls = count->calls + count->instanced_calls;
    primitives_known &= modes[mode].each > 0;
    count_calls(counters, mode, calls, primitives_known);
    *(indexed ? &counters->draws_elements : &counters->draws_arrays) += calls;
    *(indexed ? &counters->indices : &counters->vertices) += count->vertices;
    counters->draws_instanced += count->instanced_calls;
    if (primitives_known) {
        uint64_t skipped = modes[mode].skipped * (count->calls + count->more_runs);
        uint64_t primitives =
            (count->vertices - count->spare_vertices - skipped) / count->step * modes[mode].each;
        counters->all[modes[mode].total] += primitives;
        if (modes[mode].topology)
            counters->all[modes[mode].topology] += primitives;
    }
    count->calls = count->instanced_calls = count->vertices = count->spare_vertices =
        count->more_runs = 0;
}

FIPS_EACH_FRAME void fips_draw_counts_take(struct fips_draw_counts *counts,
                                           union fips_counters *counters)
{
    for (uint64_t used = counts->used; used; used &= used - 1) {
        int index = __builtin_ctzll(used), kind = index / FIPS_MODES;
        struct fips_mode_count *count = &counts->all[index];
        if (count->calls | count->instanced_calls)
            take(count, index % FIPS_MODES, kind != FIPS_ARRAYS, kind != FIPS_RESTARTED, counters);
    }
    for (; counts->unknown_used; counts->unknown_used &= counts->unknown_used - 1) {
        int mode = __builtin_ctz(counts->unknown_used);
        count_calls(counters, mode, counts->unknown[mode], false);
        counts->unknown[mode] = 0;
    }
}
