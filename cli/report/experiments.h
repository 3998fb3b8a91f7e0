/* The results of experiments, in JSON. The model writes them, since libfips has no JSON library. */
#pragma once

#include "report/formats.h"

/* A row's `why`, or NULL if it has none. */
json_t *experiments_describe_why(const struct fips_summary *summary, const struct fips_line *line);

json_t *experiments_describe_trials(const struct report *report);
json_t *experiments_describe_warnings(const struct report *report);
