/* Where in the frame a context is: its debug group, its draw framebuffer and its call stack. */
#pragma once

#include "base/map.h"
#include "gl/state/scopes/group_stack.h"
#include "gl_api.h"
#include "records/catalog.h"
#include "system/jit_map.h"

enum {
    FIPS_MARKER_SLOTS = 1024
};

struct fips_marker {
    uint32_t hash;        /* of its text */
    uint32_t quiet_until; /* the frame from which it makes a mark again */
};

struct fips_scope {
    struct fips_groups groups;

    uint32_t pass; /* 0 when it has to be worked out again */
    GLuint draw_framebuffer, read_framebuffer, diverted_framebuffer;
    struct fips_map framebuffers;
    uint32_t framebuffer_changes;    /* counts those of the binding, or of any attachment */
    struct fips_map dispatch_passes; /* by shader */
    uint32_t texture_pass;           /* of the copy or the mipmap generation in progress, or 0 */
    uint32_t window_size[2];
    bool window_is_measured; /* and not guessed from the viewport */
    uint64_t context_number, timed_swaps;
    bool whole_passes; /* on a tiler, each pass is timed as one span */

    const struct fips_site_tools *site_tools; /* NULL unless call stacks are recorded */
    unsigned stacks_generation;               /* of the bindings, when `stacks` was last emptied */
    struct fips_map stacks;                   /* hash of return addresses -> site */
    struct fips_jit_map jit_map;

    struct fips_marker markers[FIPS_MARKER_SLOTS];
};
