/* Makes room for an output by one rule: a file is destroyed only if its content proves that fips
 * wrote it. The library and the command share this. */
#pragma once

#include <limits.h>

#include "runtime/authorship.h"

bool fips_path_ends_with(const char *path, const char *suffix);

/* Whether the name asks for gzip or zstd. */
bool fips_path_is_compressed(const char *path);

/* Whether both name one regular file. */
bool fips_is_same_file(const char *path, const char *other_path);

/* Why `path` is no place for an output: it is a folder or a program. Otherwise NULL. */
const char *fips_output_objection(const char *path);

/* Whether `input` is the file `output`, or the FILE.old that it would be kept as. */
bool fips_output_replaces(const char *output, const char *input);

/* Where the file at `path` would be kept. False if it holds nothing to keep. */
bool fips_old_file_name(const char *path, char old[PATH_MAX]);

/*
 * Moves the file to FILE.old, and leaves an empty one with its mode. A symbolic link stays, and its
 * target moves. An earlier FILE.old is deleted if it is ours, and otherwise gets a number. Returns
 * why it failed, or NULL. The caller then appends, and never truncates.
 */
const char *fips_old_file_keep(const char *path, enum fips_output_kind kind);

/* Whether a run has the file open. */
bool fips_file_is_locked(const char *path);
