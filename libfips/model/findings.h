/* What a report opens with: where most time could be saved, and the command that goes deeper. */
#pragma once

#include "model/summary.h"

enum {
    FIPS_MOST_FINDINGS = 3,
    FIPS_PROGRAM_COLUMNS = 34 /* leave room for the longest command on a line of the table */
};

/* "GPU-bound: water has 61%.", "Why", "fips --why ./game". All are printable. */
struct fips_finding {
    struct fips_text text, command;
    const char *question;
    double saving_ms; /* per frame, at most */
};

struct fips_findings {
    struct fips_finding all[FIPS_MOST_FINDINGS]; /* largest saving first */
    size_t count;
};

/* `program` is the shell's words for the profiled program. Without them, its name stands in. */
void fips_findings_init(struct fips_findings *findings, const struct fips_summary *summary,
                        const char *program);
void fips_findings_free(struct fips_findings *findings);
