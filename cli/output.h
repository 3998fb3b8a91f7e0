/* Where the result of a command goes. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Standard output for NULL or "-", or else that file, whose contents are kept as FILE.old. NULL
 * after a complaint. */
FILE *output_open(const char *path);

/* False after a complaint, if anything was lost. */
bool output_close(FILE *out, const char *path);

/* Whether writing `output` would cost `input`, as itself or as its FILE.old. Either may be "-", and
 * a NULL `output` is standard output too. */
bool would_replace(const char *output, const char *input);

/* False with errno set. */
bool write_all(int fd, const char *bytes, size_t length);
