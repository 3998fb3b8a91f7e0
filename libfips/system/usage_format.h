/* The monitor's file and the capture's usage record, as docs/reference/monitor.md describes them.
 */
#pragma once

#include "runtime/channel.h"
#include "system/usage_writer.h"

/* The file's columns 3 to 12, which are also keys of the record. Ends with a NULL key. */
extern const struct fips_usage_figure {
    const char *key;
    size_t offset; /* of a double in struct fips_usage_line */
    int decimals;
    const char *title; /* for charts; its last word is the unit */
} fips_usage_figures[];

/* Opens the monitor's file as fips_run_file_open does. */
const char *fips_usage_file_open(struct fips_channel *channel, const char *path, const char *run,
                                 bool *in_use);

/* One write, so that the lines of several processes do not mix. Returns 0 or an errno value. */
int fips_usage_file_write(struct fips_channel *channel, const struct fips_usage_line *line);

/* The record's members after "type" and "stream", each with a comma before it. */
void fips_usage_add_members(struct fips_text *text, const struct fips_usage_line *line);
