/* Takes the stage that a trial replaces out of its file, which holds that stage alone or a listing
 * (analysis/listing.h). */
#pragma once

#include "records/shaders.h"
#include "sinks/experiments/sources.h"

/* It does not change, and lasts as long as the process. */
struct fips_edited_stage {
    const struct fips_edited_stage *guarded; /* see loop_guard.h; NULL if it has no loop */
    char loop_lines[96];
    enum fips_stage stage;
    bool is_whole;        /* the original has no sources, so this has all the file's stages */
    bool is_unedited;     /* its code is the original's */
    bool has_other_edits; /* the file also changes stages that the trial leaves as they are */
    size_t object_count;
    char objects[]; /* for each shader object its stage as a digit, its source, and a zero */
};

/* `original` is the shader's name in the catalog. NULL with the reason in `log`. */
struct fips_edited_stage *fips_edited_stage_create(const char *file, enum fips_stage stage,
                                                   const struct fips_sources *sources,
                                                   const struct fips_catalog *catalog,
                                                   uint32_t original, struct fips_text *log);
