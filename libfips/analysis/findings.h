/* What a report opens with: where most time could be saved, and the command that goes deeper. */
#pragma once

#include "analysis/summary.h"

enum {
    FIPS_MOST_FINDINGS = 3
};

/* "water takes 4.1 ms, 61% of the GPU time.", "Why", "fips --why ./game". All are printable. */
struct fips_finding {
    struct fips_text text, command;
    const char *question;
    double saving_ms; /* per frame, at most */
};

struct fips_findings {
    struct fips_finding all[FIPS_MOST_FINDINGS]; /* largest saving first */
    size_t count;
};

/* A label, or else the title with the words that tell it apart. Printable. */
void fips_line_name(const struct fips_line *line, struct fips_text *text);

/* The profiled command as a shell takes it. "..." stands for arguments that do not fit on a line.
 * Adds nothing if even the program's path does not. */
void fips_findings_quote_command(struct fips_text *text, char *const *argv);

/* `program` comes from fips_findings_quote_command. If it is NULL or empty, the process's name
 * stands in. */
void fips_findings_init(struct fips_findings *findings, const struct fips_summary *summary,
                        const char *program);
void fips_findings_free(struct fips_findings *findings);
