/* Opening a file that the processes of a run append to. The launcher uses this too. */
#pragma once

#include "base/text.h"
#include "runtime/channel.h"

/*
 * Opens `path` for the run with that id. What was there becomes FILE.old, unless it is of a run
 * that is still going: then `in_use` is set, and writes would be appended to its records. Returns
 * why it failed, or NULL.
 */
const char *fips_capture_file_open(struct fips_channel *channel, const char *path, const char *run,
                                   bool *in_use);

/* The same for any file. Its header, of at most 512 bytes, must name the run. */
const char *fips_run_file_open(struct fips_channel *channel, const char *path,
                               const struct fips_text *header, bool *in_use);

/* Whether the file's header names that run. */
bool fips_run_file_is_of(const char *path, const char *run);

/* Opens it again if the program has closed our descriptor. False if that fails, or if the path
 * names another file by now. */
bool fips_run_file_keep_open(struct fips_channel *channel, const char *path);
