/* What a GL_RENDERER string says about how the driver can be timed. */
#pragma once

#include <stdbool.h>

/* Its queries miss work done on the calling thread, or in other tiles. */
bool fips_renderer_is_software(const char *renderer);

/* llvmpipe, by itself or under a layer such as zink. */
bool fips_renderer_may_have_threads(const char *renderer);

/* Under no layer: all its work is in the calls, or on threads that system/render_threads.h finds.
 */
bool fips_renderer_is_plain_software(const char *renderer);

/* It runs a whole render pass tile by tile, so single draws have no time of their own. */
bool fips_renderer_is_tiler(const char *renderer);
