/* What the page shows along a run besides its frames: thumbnails, usage and marks. However long
 * the run, each is kept within a bound. */
#pragma once

#include "report/formats.h"

struct timeline;

/* For a report of one process. */
struct timeline *timeline_create(const struct report *report);
void timeline_destroy(struct timeline *timeline);

/* Takes any record. `is_loading` if a start-up merge is yet to come. */
void timeline_add(struct timeline *timeline, const char *type, const json_t *record,
                  bool is_loading);

/* An object of the page's "film", "usage" and "marks". Warns of damaged records in `path`. */
json_t *timeline_describe(const struct timeline *timeline, const char *path);
