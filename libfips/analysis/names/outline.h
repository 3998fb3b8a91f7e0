/* Reads a GLSL source once, following its #if lines but expanding no macro. Code that may or may
 * not be compiled is left out. */
#pragma once

#include "analysis/names/glsl_symbols.h"

/* It points into the source. */
struct fips_outline {
    struct fips_glsl_symbols symbols;
    struct fips_token comment; /* a line of the comment that leads the code, or empty */
    bool left_code_out;
};

/* Free its symbols afterwards. */
void fips_outline_read(struct fips_outline *outline, const char *source, bool is_es);
