/*
 * Compresses a run's file once the run is over. Until then it is plain text under its final name,
 * which readers accept: so whatever is killed, and whenever, no more is lost than of a plain one.
 */
#pragma once

#include "runtime/channel.h"

/* Replaces the file in one step, with gzip or zstd as its name says. If that cannot be done, or
 * Ctrl-C is pressed, warns and leaves it. Call with SIGINT blocked. The result is sealed
 * (runtime/authorship.h) if the plain file `is_ours`. */
void compress_file(const struct fips_channel *file, const char *path, bool is_ours);
