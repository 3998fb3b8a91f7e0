/* The records of explanations and trials. */
#pragma once

#include <jansson.h>

#include "records/catalog.h"

/* These are false if the record is damaged. */
bool results_read_subject(const struct fips_catalog *catalog, const json_t *record,
                          struct fips_subject *subject);
bool results_apply_why(struct fips_catalog *catalog, const json_t *record);
bool results_apply_trial(struct fips_catalog *catalog, const json_t *record);
bool results_apply_warning(struct fips_catalog *catalog, const json_t *record);
