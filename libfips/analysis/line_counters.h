/* The hardware counters of a summary's lines: those measured per row, and those derived from them.
 */
#pragma once

#include "analysis/leaves.h"

/* Fills in the summary's list of counters. Call before adding any leaf to a line. */
void fips_counter_columns_find(struct fips_summary *summary, const struct fips_source *sources,
                               size_t source_count);

/* For each of the summary's counters, its slot in one process's readings, or 0. */
struct fips_counter_slots {
    uint8_t slots[FIPS_MAX_COUNTER_COLUMNS];
};
struct fips_counter_slots fips_counter_columns_locate(const struct fips_summary *summary,
                                                      const struct fips_source *source);

/* Adds a leaf's counters to the line. False when out of memory. */
bool fips_line_count_leaf(const struct fips_summary *summary, const struct fips_source *source,
                          const struct fips_counter_slots *slots, const struct fips_leaf *leaf,
                          struct fips_line *line);

/* Turns the line's sums into means. Call once it has all its leaves. */
void fips_line_finish_counters(const struct fips_summary *summary, struct fips_line *line);

/* Appends "name 12.3k" for each, on lines of `columns` that begin with `indent` spaces. */
void fips_line_print_counters(const struct fips_summary *summary, const struct fips_line *line,
                              struct fips_text *out, int indent, size_t columns);
