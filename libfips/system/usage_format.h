/* The monitor's file and the capture's usage record, as docs/monitor.md describes them. */
#pragma once

#include "base/text.h"
#include "runtime/channel.h"
#include "system/usage_writer.h"

/* Like fips_capture_file_open. */
int fips_usage_file_open(struct fips_channel *channel, const char *path, const char *run,
                         bool *in_use);

/* One write, so that the lines of several processes do not mix. Returns 0 or an errno value. */
int fips_usage_file_write(struct fips_channel *channel, const struct fips_usage_line *line);

/* The record's members after "type" and "stream", each with a comma before it. */
void fips_usage_add_members(struct fips_text *text, const struct fips_usage_line *line);
