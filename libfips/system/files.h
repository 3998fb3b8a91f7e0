/* The kernel's small text files. No descriptor stays open. */
#pragma once

#include <stdbool.h>

#include "base/util.h"

/* For tests: a folder that stands in for / when /proc and /sys are read. */
#define FIPS_SYSTEM_ROOT_VARIABLE "FIPS_SYSTEM_ROOT"

struct fips_path {
    char text[512];
};

/* Empty if it would be too long. */
FIPS_PRINTF(1) struct fips_path fips_path_format(const char *format, ...);

/* The first match of a pattern under `folder`; empty if there is none. */
struct fips_path fips_path_find(const struct fips_path *folder, const char *pattern);

/* As much as fits, with a NUL after it. False if there is nothing to read. */
bool fips_file_read(const struct fips_path *path, char *text, size_t size);

/* The whole number that is word `index` of `text`, or NAN. */
double fips_number_at(const char *text, int index);

/* The same for a file. */
double fips_file_number(const struct fips_path *path, int index);

/* The letter for a process's or a thread's state, from its `stat` file; 0 if it is gone. */
char fips_task_state(const struct fips_path *stat);
