/* Finds the name of the file that a GLSL source was read from. */
#pragma once

#include "analysis/names/tokens.h"

/* Without its folder. It is that of the last #line before main, or else of a line of comment that
 * is nothing but a shader's path. Empty if there is none. It points into the source. */
struct fips_token fips_source_file_name(const char *source);
