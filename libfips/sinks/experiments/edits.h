/* Watches the file of a --try, and reads it whenever it has been saved. */
#pragma once

#include "runtime/trial_request.h"

/* Set the request, and zero the rest. */
struct fips_edit {
    struct fips_trial_request request;
    uint64_t seen_stamp, read_stamp; /* of the file's identity, size and time */
    struct fips_text text;
    bool is_waiting; /* that text has yet to get a trial */
    uint32_t guess;  /* the shader that was tried, if the name was only a part of its own */
    unsigned misses; /* times that the scene had no such shader */
};

/* Sets `is_waiting` if the file has changed and then stayed as it is since the last call; a first
 * call does not wait. False if the file cannot be used, with the reason in `complaint`. */
bool fips_edit_poll(struct fips_edit *edit, struct fips_text *complaint);

/* Of one from calloc. Accepts NULL. */
void fips_edit_destroy(struct fips_edit *edit);
