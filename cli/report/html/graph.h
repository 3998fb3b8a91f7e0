/* The steps of a scene's frame, and their thumbnails, for the page's graph. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"

/* Null if no frame was traced. */
json_t *graph_describe(const struct fips_summary *summary);

/* Adds a `pass_picture` record to the list. False if it is damaged. */
bool graph_add_picture(json_t *pictures, const json_t *record);
