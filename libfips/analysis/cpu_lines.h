/* A summary's lines of GL functions and of sampled functions, and their columns. */
#pragma once

#include "analysis/summary.h"

/* Needs the summary's frames. False when out of memory. */
bool fips_cpu_lines_build(struct fips_summary *summary, const struct fips_source *sources,
                          size_t source_count);

enum {
    /* Fewer are no better than the clocks, since they can keep step with steady frames. */
    FIPS_LEAST_ACCOUNT_SAMPLES = 1000
};

struct fips_sampled_split fips_sampled_split_of(const struct fips_source *source, uint32_t thread);

/* Clocks are poor at very short calls, and samples are not. So where those prove that the render
 * thread divides otherwise between program and driver, the account follows them, and the GL
 * functions follow the account. Needs the summary's account and threads. */
void fips_cpu_times_reconcile(struct fips_summary *summary, const struct fips_source *source);

struct fips_cpu_column {
    const char *name; /* in JSON and CSV: that of its field in struct fips_cpu_line, a double */
    size_t offset;
    const char *heading; /* NULL if only scripts see it */
};

/* For FIPS_BY_CALL or FIPS_BY_FUNCTION. It ends with a NULL name. */
const struct fips_cpu_column *fips_cpu_columns(enum fips_by by);

static inline double fips_cpu_column_value(const struct fips_cpu_column *column,
                                           const struct fips_cpu_line *line)
{
    return *(const double *)((const char *)line + column->offset);
}

/* "buffer 1". Nothing if its waits were for no one object. */
void fips_cpu_line_object(const struct fips_cpu_line *line, struct fips_text *text);

/* Moves time between the program's and the driver's part, if there are enough samples. */
void fips_account_follow_samples(struct fips_summary *summary, struct fips_sampled_split split);
