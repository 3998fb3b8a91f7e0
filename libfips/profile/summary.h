/* The figures of a report, ready for any format. Times and calls are means per frame. */
#pragma once

#include "base/text.h"
#include "profile/totals.h"

struct fips_source {
    const struct fips_catalog *catalog;
    const struct fips_totals *totals;
};

struct fips_line {
    const struct fips_catalog *catalog;
    const struct fips_name *name; /* NULL for an op other than shader */
    enum fips_op op;
    double gpu_ms, percent, cpu_ms, calls;
    uint64_t timed_frames;
    bool has_gpu, has_cpu; /* false where unmeasured */
    bool few_frames;       /* the GPU time is a rough estimate */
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
    bool has_gpu;
    double cost_percent;
    struct fips_line *lines; /* dearest first */
    size_t line_count;
};

/* Sums the sources, which must outlive the summary. False when out of memory. */
bool fips_summary_init(struct fips_summary *summary, const struct fips_source *sources,
                       size_t source_count);
void fips_summary_free(struct fips_summary *summary);

/* "Shader program 7", without its label. Not yet made printable. */
void fips_line_title(const struct fips_line *line, struct fips_text *title);

/* Why the figures may not be right, a line each. */
void fips_summary_notes(const struct fips_summary *summary, struct fips_text *notes);
