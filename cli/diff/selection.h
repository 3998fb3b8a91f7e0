/* Which frames of each capture are compared. */
#pragma once

#include "capture/capture.h"

struct selection {
    struct capture_options frames; /* never frame 0, the start-up */
    uint64_t frame_count, timed_frames;
    size_t scene, scene_count; /* the scene counts from 1, and is 0 for all */
    double left_out;           /* the share of the steady scenes' time */
};

/* One for each capture. `scene` is as for --scene, "all", or NULL for the main scenes. False after
 * a complaint. */
bool selections_find(struct selection *selections, const struct capture *captures,
                     char *const *paths, size_t count, const char *scene);
