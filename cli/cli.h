/* What all commands share: exit codes and error messages. */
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
char *shell_word(const char *string); /* a copy from fips_text_shell_word; free it */
void *must(void *allocation);
void must_succeed(bool allocated);
FIPS_PRINTF(1) char *format_string(const char *format, ...);

/* "-" stands for standard input or output. Accepts NULL. */
bool is_dash(const char *path);
