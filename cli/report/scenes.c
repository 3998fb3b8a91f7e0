#include "report/scenes.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"

static size_t busiest_source(const struct fips_source *sources, size_t count)
{
    size_t busiest = 0;
    for (size_t i = 1; i < count; i++) {
        const struct fips_frame_totals *own = &sources[i].totals->sums,
                                       *best = &sources[busiest].totals->sums;
        if (own->gpu_ns != best->gpu_ns ? own->gpu_ns > best->gpu_ns
                                        : own->counters.draw_calls > best->counters.draw_calls)
            busiest = i;
    }
    return busiest;
}

struct run_scene *scenes_list(const struct fips_source *sources, size_t source_count, size_t *count)
{
    struct run_scene *all = must(malloc(sizeof *all));
    size_t busiest = busiest_source(sources, source_count);
    *count = 0;
    for (size_t at = 0; at < source_count; at++) {
        const struct fips_source *source = &sources[at];
        struct fips_scenes scenes;
        fips_scenes_find(&scenes, source->totals);
        all = must(realloc(all, (*count + scenes.count) * sizeof *all));
        for (size_t i = 0; i < scenes.count; i++)
            if (!source->segments || source->segments == scenes.all[i].segments)
                all[(*count)++] = (struct run_scene){
                    fips_source_of(source, scenes.all[i].segments), scenes.all[i], i + 1,
                    at == busiest && (source->segments || i == scenes.main)};
    }
    return all;
}

static bool is_named(const struct run_scene *scene, const char *wanted)
{
    char *end;
    bool is_number = strtoull(wanted, &end, 10) == scene->number && !*end;
    return is_number || (*wanted && strcmp(scene->scene.mark, wanted) == 0) ||
           (scene->is_main && strcmp(wanted, "main") == 0);
}

bool scenes_select(struct run_scene *selected, const struct fips_source *sources,
                   size_t source_count, const char *wanted, const char *path)
{
    size_t count, last_number = 0;
    struct run_scene *all = scenes_list(sources, source_count, &count);
    const struct run_scene *found = NULL;
    const struct fips_totals *preferred =
        source_count ? sources[busiest_source(sources, source_count)].totals : NULL;
    for (const struct run_scene *scene = all; scene < all + count; scene++) {
        last_number = FIPS_MAX(last_number, scene->number);
        if (is_named(scene, wanted) &&
            (!found || (scene->source.totals == preferred && found->source.totals != preferred)))
            found = scene;
    }
    if (found)
        *selected = *found;
    else
        complain("%s has no scene or mark '%s'; its scenes are 1 to %zu, or main", path, wanted,
                 last_number);
    free(all);
    return found;
}
