/* A browser rewrites a page's shaders before GL sees them: it drops comments and macros, and
 * renames everything. Chromium puts "_u" before each name. Firefox replaces it by "webgl_" and a
 * hash. */
#pragma once

#include "analysis/names/glsl_symbols.h"

/* Gives symbols the page's own names again, where those can be known. No look-up by the new names
 * finds them. */
void fips_webgl_restore_names(struct fips_glsl_symbols *symbols);
