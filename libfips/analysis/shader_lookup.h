/* Finds the shader that a user means, for --try and --shader. It takes any name that a report gives
 * to the shader, its draws or its passes, even a shortened one, and any unambiguous part of one. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "records/catalog.h"

/* From worst to best. Only the best matches count. */
enum fips_match {
    FIPS_MATCH_NONE,
    FIPS_MATCH_PART_OF_USE, /* with the names of a draw or a pass */
    FIPS_MATCH_PART,
    FIPS_MATCH_USE,
    FIPS_MATCH_SOME_WORDS,
    FIPS_MATCH_ALL_WORDS,
    FIPS_MATCH_EXACT /* a label, description, hash, number or title; several shaders may share it */
};

struct fips_lookup {
    enum fips_match match;
    struct fips_map ids; /* of the names that match; clear it afterwards */
    bool is_ambiguous;
};

struct fips_lookup fips_shader_look_up(const struct fips_catalog *catalog, const char *wanted);

static inline bool fips_lookup_succeeded(const struct fips_lookup *lookup)
{
    return lookup->match && !lookup->is_ambiguous;
}

/* Says why it failed, and lists the matches or the nearest names. Not yet printable. */
void fips_lookup_explain(const struct fips_catalog *catalog, const char *wanted,
                         const struct fips_lookup *lookup, struct fips_text *text);

/* Appends a line for each request in `trials` (trial_list.h) that began no trial in any of the
 * catalogs. That is known only at the end, since a shader may first appear in any scene. */
void fips_lookup_warn_of_trials(const struct fips_catalog *const *catalogs, size_t count,
                                const char *trials, struct fips_text *out);
