/* Validates and decodes a capture's usage records and marks. */
#pragma once

#include "report/formats.h"

enum {
    MAX_ENGINES = 16,
    MAX_FIGURE_TITLE_BYTES = 64,
    MAX_MARK_BYTES = 255
};

/* False if the key holds no whole number of 0 or more. A missing one is 0. */
bool moment_integer(const json_t *record, const char *key, uint64_t *value);

struct usage_period {
    uint64_t frame, start_ns, end_ns;
};

/* False if the record is damaged. */
bool usage_period_read(const json_t *record, struct usage_period *period);

/* Calls `take` for each figure that is known, and for each engine, whose key is "engine:NAME".
 * A title's last word is its unit. */
void usage_each_figure(const json_t *record,
                       void (*take)(void *data, const char *key, const char *title, double value),
                       void *data);

struct mark {
    uint64_t frame, at_ns;
    char text[MAX_MARK_BYTES + 1]; /* UTF-8 */
};

/* False if the record is damaged. */
bool mark_read(const json_t *record, struct mark *mark);

/* Warns of the damaged records that were skipped, if there are any. */
void moments_complain(const char *path, uint64_t damaged);
