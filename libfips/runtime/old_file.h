/* Keeps what an output would overwrite, as FILE.old. The library and the command share this. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* How the files of a run begin. */
#define FIPS_CAPTURE_START "{\"type\":\"capture\""
#define FIPS_USAGE_START "# time_s\tframe"

enum fips_output_kind {
    FIPS_OUTPUT_RUN,   /* a capture or a monitor's file */
    FIPS_OUTPUT_REPORT /* any other */
};

bool fips_path_ends_with(const char *path, const char *suffix);

/* Whether the name asks for gzip or zstd. */
bool fips_path_is_compressed(const char *path);

/* Why `path` is no place for an output: it is a folder or a program. Otherwise NULL. */
const char *fips_output_objection(const char *path);

/* Whether it is the file of a run that recorded nothing. Such a file is not worth keeping, and must
 * not push a real capture out of FILE.old. */
bool fips_is_only_a_header(const char *path);

/* Where the file at `path` would be kept. False if it holds nothing to keep. */
bool fips_old_file_name(const char *path, char old[PATH_MAX]);

/*
 * Moves the file to FILE.old, and leaves an empty one with its mode. A symbolic link stays, and its
 * target moves. An earlier FILE.old is replaced if it is of `kind`, and else becomes FILE.old.1.
 * Returns why it failed, or NULL. The caller still truncates: not every file can move.
 */
const char *fips_old_file_keep(const char *path, enum fips_output_kind kind);
