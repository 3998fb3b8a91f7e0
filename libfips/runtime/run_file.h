/* Opening a file that the processes of a run append to. The launcher uses this too. */
#pragma once

#include "base/text.h"
#include "runtime/channel.h"

/*
 * Opens `path` for the run with that id. What an earlier run left there is replaced, unless that
 * run is still going: then `in_use` is set, and writes would be appended to its records. Returns 0
 * or an errno value.
 */
int fips_capture_file_open(struct fips_channel *channel, const char *path, const char *run,
                           bool *in_use);

/* The same for any file. Its header, of at most 512 bytes, must name the run. */
int fips_run_file_open(struct fips_channel *channel, const char *path,
                       const struct fips_text *header, bool *in_use);

/* Opens it again if the program has closed our descriptor. False if that fails, or if the path
 * names another file by now. */
bool fips_run_file_keep_open(struct fips_channel *channel, const char *path);
