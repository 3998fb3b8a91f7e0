/* The output formats of `fips diff`. */
#pragma once

#include "diff/comparison.h"

/* Within 80 columns. */
void diff_text(const struct comparison *comparison, FILE *out);
void diff_markdown(const struct comparison *comparison, FILE *out);
void diff_json(const struct comparison *comparison, FILE *out);
