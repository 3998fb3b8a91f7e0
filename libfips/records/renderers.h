/* What a GL_RENDERER string says about how the driver can be timed. */
#pragma once

#include <stdbool.h>

enum fips_quirk {
    /* Its queries miss work done on the calling thread, or in other tiles. */
    FIPS_QUIRK_SOFTWARE = 1 << 0,
    /* llvmpipe's threads (system/render_threads.h) may do its work. */
    FIPS_QUIRK_RENDER_THREADS = 1 << 1,
    /* Under no layer such as zink: all its work is in the calls, or on those threads. */
    FIPS_QUIRK_NO_LAYER = 1 << 2,
    /* It runs a whole render pass tile by tile, so single draws have no time of their own. */
    FIPS_QUIRK_TILER = 1 << 3,
    /* Timer queries go to its render batch, and dispatches to another. */
    FIPS_QUIRK_COMPUTE_BATCH = 1 << 4,
    /* NVIDIA's own, which obeys the __GL_ variables. Layers only name the GPU that they run on. */
    FIPS_QUIRK_NVIDIA_DRIVER = 1 << 5,
    /* It draws within the call, and puts off only clears. A glFinish empties its cache of tiles,
     * which takes a tiny draw from 4 us to 60. */
    FIPS_QUIRK_IMMEDIATE = 1 << 6,
    /* It hides its hardware counters from a user whom the kernel would refuse. */
    FIPS_QUIRK_GUARDED_COUNTERS = 1 << 7
};

/* Whether it has any of these. */
bool fips_renderer_has(const char *renderer, unsigned wanted);
