/* Where a row's time goes, from the times of its variants, and how that is said. */
#pragma once

#include "analysis/subjects.h"

enum fips_why_stage {
    FIPS_WHY_VERTEX,
    FIPS_WHY_FILL,
    FIPS_WHY_SHADING,
    FIPS_WHY_TEXTURE,
    FIPS_WHY_STAGES
};

extern const char *const fips_why_stage_words[FIPS_WHY_STAGES];

struct fips_explanation {
    const struct fips_catalog *catalog;
    const struct fips_why *why;
    double gpu_ms, calls;           /* the line's */
    uint64_t group_invocations;     /* of a compute shader, if known */
    bool has_stage;                 /* if not, the sentence says why */
    enum fips_why_stage stage;      /* the largest */
    double shares[FIPS_WHY_STAGES]; /* of 1 */
    unsigned joint_stages; /* a bit for each that no variant told from shading, and for that */
    double joint_share;    /* of those together */
    double saving_ms;      /* per frame, if the largest stage cost nothing */
};

/* False if no experiment was begun on that line in the summary's frames. */
bool fips_why_explain(const struct fips_summary *summary, const struct fips_line *line,
                      struct fips_explanation *explanation);

/* "texture reads". */
const char *fips_why_phrase(const struct fips_explanation *explanation, enum fips_why_stage stage);

/* "moss: 28.6 ms, 95% in texture reads (4096x4096, no mipmaps)". Not yet printable. */
void fips_why_sentence(const struct fips_explanation *explanation, struct fips_text *text);

/* What could be saved, what else the state shows, and any doubt. Empty without a stage. */
void fips_why_details(const struct fips_explanation *explanation, struct fips_text *text);

/* A row's `why`, as docs/reference/json.md has it. */
void fips_why_json(const struct fips_explanation *explanation, struct fips_text *json);

/* Appends a heading and a paragraph for each line that has an explanation, or nothing. The lines
 * are draws if `by` says so, and else shaders. */
void fips_why_print(struct fips_text *out, const struct fips_source *source, enum fips_by by);

/* The same, as a JSON list. */
void fips_why_list(struct fips_text *json, const struct fips_source *source, enum fips_by by);
