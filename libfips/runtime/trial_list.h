/* The value of FIPS_TRY: one NAME=FILE request on each line. A newline within a request is doubled.
 */
#pragma once

#include "base/text.h"

enum {
    FIPS_MAX_TRIAL_REQUESTS = 64,
    FIPS_MAX_TRIAL_LIST_BYTES = 32 << 10
};

void fips_trial_list_add(struct fips_text *list, const char *request);

/* Replaces `request` with the first one, and moves `list` past it. False at the end. */
bool fips_trial_list_take(const char **list, struct fips_text *request);

/* The "=" between NAME and FILE, or NULL. Both may hold others, as in "LIGHTS=4=new.frag", so it is
 * the first that an existing file or an absolute path follows, and otherwise the last. */
char *fips_trial_separator(const char *request);
