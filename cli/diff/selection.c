#include "diff/selection.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/scenes.h"

/* The steady scenes of a capture's busiest process. */
struct steady {
    struct run_scene all[FIPS_MAX_SEGMENTS];
    size_t count, main;
    size_t scene_count; /* of any kind and process */
    double ns;          /* of the steady scenes of any process */
};

static void find_steady(struct steady *steady, const struct capture *capture)
{
    size_t count;
    struct fips_source *sources = capture_sources(capture, &count);
    struct run_scene *all = scenes_list(sources, count, &steady->scene_count);
    const struct run_scene *end = all + steady->scene_count, *main = all;
    while (main + 1 < end && !main->is_main)
        main++;
    for (const struct run_scene *it = all; it < end; it++) {
        steady->ns += it->scene.is_loading ? 0 : (double)it->scene.duration_ns;
        if (it == main)
            steady->main = steady->count;
        if (it == main || (it->source.totals == main->source.totals && !it->scene.is_loading))
            steady->all[steady->count++] = *it;
    }
    free(all);
    free(sources);
}

/* A benchmark's scenes may last alike, so that each run has another main one. Runs with as many
 * scenes therefore share the one that has most time in all. */
static void agree_on_main(struct steady *runs, size_t count)
{
    double ns[FIPS_MAX_SEGMENTS] = {0};
    size_t main = 0;
    for (const struct steady *run = runs; run < runs + count; run++) {
        if (run->count != runs->count)
            return;
        for (size_t i = 0; i < run->count; i++)
            ns[i] += (double)run->all[i].scene.duration_ns;
    }
    for (size_t i = 0; i < runs->count; i++)
        main = ns[i] > ns[main] ? i : main;
    for (size_t i = 0; i < count; i++)
        runs[i].main = main;
}

static bool select_in(struct selection *selection, const struct capture *capture, const char *path,
                      const struct steady *steady, const char *wanted)
{
    size_t count;
    struct fips_source *sources = capture_sources(capture, &count);
    struct run_scene scene = steady->all[steady->main];
    bool is_all = !count || (wanted && strcmp(wanted, "all") == 0);
    bool found = is_all || !wanted || scenes_select(&scene, sources, count, wanted, path);
    struct fips_frame_totals sums = {0};
    for (size_t i = 0; is_all && i < count; i++)
        fips_frame_totals_add(&sums, &sources[i].totals->sums);
    FIPS_EACH_SEGMENT (index, is_all ? 0 : scene.source.segments)
        fips_frame_totals_add(&sums, &scene.source.totals->segments[index].sums);
    free(sources);
    *selection = (struct selection){
        .frames = {.start = FIPS_MAX(sums.first_number, 1),
                   .end = sums.last_number + 1,
                   .pid = is_all ? 0 : scene.source.catalog->pid},
        .frame_count = sums.frames,
        .timed_frames = sums.timed_frames,
        .scene = is_all ? 0 : scene.number,
        .scene_count = steady->scene_count,
        .left_out = wanted ? 0 : 1 - (double)scene.scene.duration_ns / FIPS_MAX(steady->ns, 1)};
    if (found && !sums.last_number)
        complain("%s has no frames to compare%s", path,
                 capture->options.start || capture->options.end ? " in that range"
                                                                : " after frame 0, the start-up");
    return found && sums.last_number;
}

bool selections_find(struct selection *selections, const struct capture *captures,
                     char *const *paths, size_t count, const char *scene)
{
    struct steady *runs = must(calloc(count + 1, sizeof *runs));
    for (size_t i = 0; i < count; i++)
        find_steady(&runs[i], &captures[i]);
    agree_on_main(runs, count);
    bool found = true;
    for (size_t i = 0; found && i < count; i++)
        found = select_in(&selections[i], &captures[i], paths[i], &runs[i], scene);
    free(runs);
    return found;
}
