/* What a GL_RENDERER string says about how the driver can be timed. */
#pragma once

#include <stdbool.h>

/* Its queries miss work done on the calling thread, or in other tiles. */
bool fips_renderer_is_software(const char *renderer);

/* It runs a whole render pass tile by tile, so single draws have no time of their own. */
bool fips_renderer_is_tiler(const char *renderer);
