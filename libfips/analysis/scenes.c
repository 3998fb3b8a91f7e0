#include "analysis/scenes.h"

#include <string.h>

#include "analysis/run.h"
#include "base/clock.h"

/* Every program starts up. That is worth a scene only if it would distort the first one. */
static const double notable_gpu_share = 0.1, notable_startup_ns = 100e6;
/* A loading screen compiles and uploads for this share of its time, or most of that is stalls. */
static const double loading_share = 0.25;

static double mean_ns(const struct fips_segment *segment)
{
    return (double)segment->times.all.sum_ns / (double)FIPS_MAX(segment->times.all.count, 1);
}

static double gpu_ns_of(const struct fips_totals *totals, unsigned segment)
{
    double ns = 0;
    for (int level = 0; level < FIPS_LEVELS; level++)
        ns += totals->strata.levels[segment][level].gpu_ns;
    for (uint32_t at = 1; at <= totals->strata.last; at++) {
        const struct fips_stratum *stratum = &totals->strata.all[at];
        if (stratum->row && stratum->segment == segment)
            ns += stratum->sums.first_gpu.ns - stratum->sums.first_shader_cpu_ns;
    }
    return ns;
}

/* Whether an opening is loading, and not just the first frames of the scene that follows. */
static bool stands_apart(const struct fips_totals *totals, unsigned opening, unsigned body)
{
    const struct fips_segment *first = &totals->segments[opening], *rest = &totals->segments[body];
    if (rest->sums.frames < FIPS_LEAST_SCENE_FRAMES)
        return fips_lasts_as_scene(first->sums.frames, first->sums.duration_ns);
    if (first->sums.first_number)
        return fips_is_hitch(mean_ns(first), mean_ns(rest));
    double rest_gpu_ns = gpu_ns_of(totals, body);
    double gpu_share =
        notable_gpu_share + 3.0 * (double)first->sums.frames / (double)rest->sums.frames;
    return (double)first->times.all.sum_ns >
               notable_startup_ns + (double)first->times.all.count * mean_ns(rest) ||
           gpu_ns_of(totals, opening) > FIPS_MAX(gpu_share * rest_gpu_ns, notable_startup_ns);
}

static bool looks_like_loading(const struct fips_segment *segment)
{
    return segment->is_opening ||
           segment->loading_ns >
               loading_share * (double)(segment->sums.duration_ns - segment->sums.idle_ns -
                                        segment->sums.stopped_ns) ||
           mean_ns(segment) >
               FIPS_STALLED_FACTOR * fips_histogram_percentile(&segment->times.all, 0.5);
}

static size_t sort_segments(const struct fips_totals *totals, unsigned *order)
{
    size_t count = 0;
    FIPS_EACH_SEGMENT (index, totals->used_segments) {
        size_t at = count++;
        for (; at && totals->segments[order[at - 1]].order > totals->segments[index].order; at--)
            order[at] = order[at - 1];
        order[at] = index;
    }
    return count;
}

static void extend(struct fips_scene *scene, const struct fips_totals *totals, unsigned index)
{
    const struct fips_segment *segment = &totals->segments[index];
    if (!scene->frames)
        scene->start = segment->sums.first_number;
    if (segment->sums.frames)
        scene->end = segment->sums.last_number + 1;
    scene->segments |= UINT64_C(1) << index;
    scene->frames += segment->sums.frames;
    scene->duration_ns +=
        segment->sums.duration_ns - segment->sums.startup_ns - segment->sums.stopped_ns;
    scene->mark = *scene->mark ? scene->mark : segment->mark;
}

static void cut(struct fips_scenes *scenes, const struct fips_totals *totals)
{
    unsigned order[FIPS_MAX_SEGMENTS];
    size_t count = sort_segments(totals, order);
    bool is_begun = false; /* by an opening that belongs to it */
    for (size_t i = 0; i < count; i++) {
        const struct fips_segment *segment = &totals->segments[order[i]];
        bool has_body =
            segment->is_opening && i + 1 < count && !totals->segments[order[i + 1]].is_opening;
        const struct fips_segment *body = has_body ? &totals->segments[order[i + 1]] : segment;
        bool is_own = !has_body || stands_apart(totals, order[i], order[i + 1]);
        bool is_loading = is_own ? looks_like_loading(segment) : looks_like_loading(body);
        struct fips_scene *last = &scenes->all[scenes->count - (scenes->count > 0)];
        bool continues =
            is_begun || !segment->sums.frames || (is_loading && last->is_loading) ||
            (last->frames < FIPS_LEAST_SCENE_FRAMES && !last->is_loading && !*last->mark);
        if (!scenes->count || !continues || *segment->mark)
            *(last = &scenes->all[scenes->count++]) =
                (struct fips_scene){.mark = "", .is_loading = is_loading};
        else if (!is_begun && segment->sums.duration_ns > last->duration_ns)
            last->is_loading = is_loading;
        extend(last, totals, order[i]);
        is_begun = !is_own;
    }
}

void fips_scenes_find(struct fips_scenes *scenes, const struct fips_totals *totals)
{
    memset(scenes, 0, sizeof *scenes);
    scenes->all->mark = "";
    cut(scenes, totals);
    scenes->count = FIPS_MAX(scenes->count, 1);

    /* A program that uploads all the time, such as a video player, is not loading. */
    uint64_t most_frames = 0;
    for (size_t i = 0; i < scenes->count; i++)
        most_frames = FIPS_MAX(most_frames, scenes->all[i].frames);
    for (size_t i = 0; i < scenes->count; i++) {
        struct fips_scene *scene = &scenes->all[i], *main = &scenes->all[scenes->main];
        scene->is_loading &= scene->frames < most_frames;
        if (!scene->is_loading && (main->is_loading || scene->duration_ns > main->duration_ns))
            scenes->main = i;
    }
}
