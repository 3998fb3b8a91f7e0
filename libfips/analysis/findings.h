/* What a report opens with: where most time could be saved, and the command that goes deeper. */
#pragma once

#include "analysis/advice.h"

enum {
    FIPS_MOST_FINDINGS = 3
};

struct fips_finding {
    struct fips_text text; /* printable: "water takes 4.1 ms, 61% of the GPU time." */
    struct fips_advice advice;
    double saving_ms;             /* per frame, at most */
    const struct fips_line *line; /* the summary's line that it is about, or NULL */
};

struct fips_findings {
    struct fips_finding all[FIPS_MOST_FINDINGS]; /* largest saving first */
    size_t count;
};

/* A label, or else the title with the words that tell it apart. Printable. */
void fips_line_name(const struct fips_line *line, struct fips_text *text);

/* `words` may be NULL. */
void fips_findings_init(struct fips_findings *findings, const struct fips_summary *summary,
                        const struct fips_command_words *words);
void fips_findings_free(struct fips_findings *findings);
