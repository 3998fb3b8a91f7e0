/* Evaluates #if. What the driver defines is not known here, so an answer may be "maybe". */
#pragma once

#include "analysis/names/glsl_symbols.h"

/* In this order, "and" is the lesser and "or" the greater. */
enum fips_truth {
    FIPS_NO,
    FIPS_MAYBE,
    FIPS_YES
};

/* Both mark the macros that they meet as tested. `line` is what follows the directive's name. */
enum fips_truth fips_condition_evaluate(struct fips_glsl_symbols *symbols, const char *line);
enum fips_truth fips_condition_is_defined(struct fips_glsl_symbols *symbols,
                                          struct fips_token name);
