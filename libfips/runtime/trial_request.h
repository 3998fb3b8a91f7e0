/* The NAME=FILE of --try and `fips ctl try`. */
#pragma once

#include <limits.h>

#include "base/text.h"

enum {
    FIPS_MAX_EDIT_BYTES = 2 << 20
};

struct fips_trial_request {
    char name[256];
    char path[PATH_MAX]; /* absolute */
    bool is_vertex;
};

/* These return false with the reason in `complaint`, which is not yet printable. */
bool fips_trial_request_parse(struct fips_trial_request *request, const char *text,
                              struct fips_text *complaint);
bool fips_trial_file_check(const char *path, struct fips_text *complaint);
