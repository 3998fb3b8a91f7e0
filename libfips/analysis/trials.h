/* How the results of --try are said. */
#pragma once

#include "analysis/subjects.h"

/* The trial after `previous`, or the oldest after NULL; NULL after the last. */
const struct fips_trial *fips_trial_next(const struct fips_catalog *catalog,
                                         const struct fips_trial *previous);

/* Appends a paragraph, and the driver's log if there is one. */
void fips_trial_print(struct fips_text *out, const struct fips_catalog *catalog,
                      const struct fips_trial *trial, int indent);

/* The same for the `most` latest and the last of each file, or for all if that is 0. */
void fips_trials_print(struct fips_text *out, const struct fips_catalog *catalog, size_t most);

/* One of `trials`, as docs/reference/json.md has it. */
void fips_trial_json(const struct fips_catalog *catalog, const struct fips_trial *trial,
                     struct fips_text *json);
