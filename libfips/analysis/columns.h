/* The columns of a report: the figures that every line has. All formats take them from one table.
 */
#pragma once

#include "analysis/summary.h"

/* Decides how a value is printed, and its type in struct fips_line. */
enum fips_column_unit {
    FIPS_UNIT_MS,        /* double */
    FIPS_UNIT_PERCENT,   /* double */
    FIPS_UNIT_PER_FRAME, /* double: a count that need not be whole */
    FIPS_UNIT_COUNT,     /* uint64_t */
    FIPS_UNIT_FLAG       /* bool */
};

enum fips_column_trait {
    FIPS_IN_JSON = 1 << 0,
    FIPS_IN_CSV = 1 << 1,
    FIPS_IN_TEXT = 1 << 2, /* the text table, as a flat list; it must be a double that adds up */
    FIPS_IN_TEXT_TREE = 1 << 3, /* the same, under a key that nests */
    FIPS_IN_TOP = 1 << 4,
    FIPS_IN_PAGE = 1 << 5,
    FIPS_NEEDS_GPU = 1 << 6, /* unmeasured unless the line has_gpu */
    FIPS_NEEDS_CPU = 1 << 7,
    FIPS_NEEDS_WALL = 1 << 8
};

struct fips_column {
    const char *name; /* in JSON and CSV: that of its field in struct fips_line */
    size_t offset;
    const char *heading; /* for people; NULL if only scripts see it */
    enum fips_column_unit unit;
    unsigned traits;
};

/* Ends with a NULL name. The first is the GPU time, by which lines come sorted. */
extern const struct fips_column fips_columns[];

#define FIPS_EACH_COLUMN(column, place)                                                            \
    for (const struct fips_column *(column) = fips_columns; (column)->name; (column)++)            \
        if ((column)->traits & (place))

/* NAN where unmeasured. */
double fips_column_value(const struct fips_column *column, const struct fips_line *line);
