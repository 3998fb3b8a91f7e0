/*
 * Whether a file's content proves that fips wrote it. The library and the command share this.
 *
 * The command seals each file that it finishes: it stores a checksum of the content in an extended
 * attribute, where it disturbs no format. A sealed file is ours as long as it has that checksum. A
 * run that was killed, or had no launcher, leaves no seal. Its file is ours if it holds one header
 * and then nothing but records. Anything else may be the user's.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How the files of a run begin. */
#define FIPS_CAPTURE_START "{\"type\":\"capture\""
#define FIPS_USAGE_START "# time_s\tframe"

/* A file counts as ours only for an output of its own kind, so a report never costs a capture. */
enum fips_output_kind {
    FIPS_OUTPUT_RUN,   /* a capture or a monitor's file */
    FIPS_OUTPUT_REPORT /* any other */
};

bool fips_file_is_ours(const char *path, enum fips_output_kind kind);

/* Whether it is the file of a run that recorded nothing. */
bool fips_file_is_only_a_header(const char *path);

/* Whether its first bytes are those of a run's file. That proves nothing about the rest. */
bool fips_file_begins_as_run(const char *path);

/* The fips_hash of all its bytes. */
uint64_t fips_file_checksum(int fd);

/* Does nothing on a file system without extended attributes. */
void fips_file_seal(int fd, enum fips_output_kind kind, uint64_t checksum);
void fips_file_unseal(const char *path, enum fips_output_kind kind);
