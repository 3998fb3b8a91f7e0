/* Takes the stage that a trial replaces out of its file, which holds that stage alone or a listing
 * (analysis/listing.h). */
#pragma once

#include "sinks/experiments/sources.h"

/* It does not change, and lasts as long as the process. */
struct fips_edited_stage {
    bool is_vertex;
    bool is_unedited;     /* its code is the original's */
    bool has_other_edits; /* the file also changes stages that the trial leaves as they are */
    size_t object_count;
    char objects[]; /* a source for each shader object, each ending in a zero */
};

/* `original` is the shader's name in the catalog. NULL with the reason in `log`. */
struct fips_edited_stage *fips_edited_stage_create(const char *file, bool is_vertex,
                                                   const struct fips_sources *sources,
                                                   const struct fips_catalog *catalog,
                                                   uint32_t original, struct fips_text *log);
