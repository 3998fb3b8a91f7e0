/* The scenes of a capture's processes, and the one that --scene names. */
#pragma once

#include "analysis/scenes.h"
#include "analysis/summary.h"

struct run_scene {
    struct fips_source source; /* of the scene alone */
    struct fips_scene scene;
    size_t number; /* within its process, from 1 */
    bool is_main;  /* true for one: the main scene of the process that draws most */
};

/* Those that the sources include. Free the result with free(). */
struct run_scene *scenes_list(const struct fips_source *sources, size_t source_count,
                              size_t *count);

/* `wanted` is "main", or a number or the text of a mark, which are looked for in the main scene's
 * process first. False after a complaint that names `path`. */
bool scenes_select(struct run_scene *selected, const struct fips_source *sources,
                   size_t source_count, const char *wanted, const char *path);
