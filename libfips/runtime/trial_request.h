/* The NAME=FILE of --try and `fips ctl try`. */
#pragma once

#include <limits.h>

#include "records/shaders.h"
#include "runtime/settings.h"

struct fips_trial_request {
    char name[256];
    char path[PATH_MAX]; /* absolute */
    enum fips_stage stage;
};

/* These return false with the reason in `complaint`, which is not yet printable. */
bool fips_trial_request_parse(struct fips_trial_request *request, const char *text,
                              struct fips_text *complaint);
bool fips_trial_file_check(const char *path, struct fips_text *complaint);

/* Both of those, for every request in the settings. */
bool fips_trial_requests_check(const struct fips_settings *settings, struct fips_text *complaint);

/* Appends the file's text without what editors add: a byte order mark, carriage returns and
 * trailing blanks. The lines keep their numbers. */
bool fips_trial_file_read(const char *path, struct fips_text *text, struct fips_text *complaint);

/* Whether writing that output would cost the file of any request in the list. */
bool fips_output_replaces_trial(const char *path, const char *trials);
