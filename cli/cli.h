/* What all commands share: exit codes, error messages and output files. */
#pragma once

#include <stdio.h>

#include "base/text.h"

enum {
    EXIT_ERROR = 2,
    /* The launcher's own failures, as env(1) has them. */
    EXIT_LAUNCH_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

/* Prints one line on stderr, after "fips: ", with control characters made harmless. "After a
 * complaint", in other comments, means that this has already told the user why. */
FIPS_PRINTF(1) void complain(const char *format, ...);

/* The same, and exits with EXIT_ERROR. */
FIPS_PRINTF(1) _Noreturn void refuse(const char *format, ...);

void print_line_to(FILE *out, const char *prefix, const char *format, va_list arguments);

/* These exit when memory runs out. */
char *printable(const char *string); /* a copy in valid UTF-8 with no control characters; free it */
void *must(void *allocation);
void must_succeed(bool allocated);
FIPS_PRINTF(1) char *format_string(const char *format, ...);

/* "-" stands for standard input or output. Accepts NULL. */
bool is_dash(const char *path);

/* Where a command's result goes: stdout for NULL or "-", or else that file, whose contents are kept
 * as FILE.old. NULL after a complaint. */
FILE *output_open(const char *path);

/* False after a complaint, if anything was lost. */
bool output_close(FILE *out, const char *path);

bool is_same_file(const char *path, const char *other_path);

/* Whether writing `output` would cost `input`, as itself or as its FILE.old. Either may be "-", and
 * a NULL `output` is standard output too. */
bool would_replace(const char *output, const char *input);
