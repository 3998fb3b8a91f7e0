/* The output formats of `fips report`. */
#pragma once

#include <stdio.h>

#include "profile/summary.h"

struct report {
    const struct fips_source *sources; /* one per process */
    size_t source_count;
};

void report_text(const struct report *report, FILE *out);
void report_json(const struct report *report, FILE *out);
