/* The figures of a report, ready for any format. Times and calls are means per frame. */
#pragma once

#include "base/text.h"
#include "model/derived.h"
#include "model/totals.h"

struct fips_source {
    const struct fips_catalog *catalog;
    const struct fips_totals *totals;
};

/* Names the code at a call in the catalog, as "function (file:line)". */
typedef void (*fips_site_namer)(void *data, const struct fips_catalog *catalog, uint32_t call,
                                struct fips_text *name);

/* Zeroed, it is by op. */
struct fips_view {
    enum fips_by by;
    fips_site_namer name_site; /* NULL gives module+offset */
    void *namer_data;
};

enum {
    FIPS_MAX_COUNTER_COLUMNS = FIPS_MAX_HW_COUNTERS + FIPS_DERIVED_COUNT
};

/* A counter that was measured per row, or derived from such. The strings are not yet printable. */
struct fips_counter_column {
    const char *name, *unit;
    bool averaged;
    const struct fips_derived *derived;
};

/* A line's value in a column: a mean per frame, unless it is an average or a ratio. */
struct fips_figure {
    double value, weight;
    bool measured;
};

struct fips_line {
    const struct fips_catalog *catalog;
    char *title;                  /* "Shader program 7", without its label; not yet printable */
    const struct fips_name *name; /* the shader, group or pass; NULL for any other line */
    enum fips_op op;              /* of its first row; a line by op has only one */
    double gpu_ms, percent, cpu_ms, calls; /* a group's include the groups inside it */
    double self_gpu_ms, self_calls, rough_gpu_ms;
    struct fips_figure *counters; /* one for each of the summary's counters, if it has any */
    uint64_t timed_frames;
    uint32_t depth;        /* of a group */
    bool on_gpu;           /* it has calls that could have been timed */
    bool has_gpu, has_cpu; /* false where unmeasured */
    bool few_frames;       /* the GPU time is a rough estimate */
};

enum fips_bound {
    FIPS_BOUND_UNKNOWN,
    FIPS_BOUND_GPU,
    FIPS_BOUND_CPU,
    FIPS_BOUND_PRESENTATION
};

struct fips_hitch {
    uint64_t frame;
    uint32_t pid;
    double ms, cause_ms;
    enum fips_cause cause;
    bool has_program;
    uint64_t program;
};

struct fips_summary {
    struct fips_frame_totals sums;
    const char *renderer;
    enum fips_method method;       /* the commonest */
    enum fips_frame_end frame_end; /* likewise */
    struct {
        double mean, p50, p90, p99, max;
        double worst_1_percent, worst_01_percent; /* means of the longest frames */
    } frame_ms;
    bool frames_slowed; /* too few frames were undisturbed, so frame_ms includes timing */
    double gpu_ms;
    double first_use_ms; /* part of gpu_ms: each row's first frame, which includes loading */
    double startup_ms;   /* part of first_use_ms: frame 0 */
    bool has_gpu;
    double cost_percent;
    enum fips_bound bound;
    struct fips_hitch hitches[FIPS_WORST_FRAMES]; /* longest first */
    size_t hitch_count;

    double gpu_calls, unmeasured_calls;
    enum fips_by by;
    bool has_key;            /* the run recorded what `by` asks for */
    struct fips_line *lines; /* dearest first; groups as a tree, each after its parent */
    size_t line_count;
    struct fips_counter_column counters[FIPS_MAX_COUNTER_COLUMNS];
    size_t counter_count;
    bool counters_overflowed;
};

/* Sums the sources, which must outlive the summary. False when out of memory. */
bool fips_summary_init(struct fips_summary *summary, const struct fips_source *sources,
                       size_t source_count, const struct fips_view *view);
void fips_summary_free(struct fips_summary *summary);

/* What follows the title, with its leading spaces: "  water". Not yet printable. */
void fips_line_label(const struct fips_line *line, struct fips_text *text);

/* For qsort: dearest first. */
int fips_line_compare(const void *left, const void *right);

/* "frame 412: 58 ms, of which 41 ms linking program 9". */
void fips_hitch_describe(const struct fips_hitch *hitch, struct fips_text *text);

extern const char *const fips_bound_words[];

/* Why the figures may not be right, a line each. */
void fips_summary_notes(const struct fips_summary *summary, struct fips_text *notes);
