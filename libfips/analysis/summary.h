/* The figures of a report, ready for any format. Times and calls are means per frame. */
#pragma once

#include "analysis/derived.h"
#include "analysis/graph.h"
#include "analysis/totals.h"
#include "base/text.h"

struct fips_source {
    const struct fips_catalog *catalog;
    const struct fips_totals *totals;
    uint64_t segments;               /* a bit for each to include; 0 for all */
    const struct fips_totals *whole; /* the run, if `totals` is only a part of it */
};

/* The same source, with other segments. */
static inline struct fips_source fips_source_of(const struct fips_source *source, uint64_t segments)
{
    return (struct fips_source){source->catalog, source->totals, segments, source->whole};
}

static inline uint64_t fips_source_segments(const struct fips_source *source)
{
    return source->segments ? source->segments : source->totals->used_segments;
}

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
    const struct fips_name *main_shader;   /* of a pass without a label; may be NULL */
    enum fips_op op;                       /* of its first row; a line by op has only one */
    double gpu_ms, percent, cpu_ms, calls; /* a group's include the groups inside it */
    double percent_low, percent_high;      /* the 95% interval */
    double self_gpu_ms, self_calls;
    double wall_ms;                 /* from a group's beginning to its end */
    double variance, unseen_ms;     /* as in struct fips_estimate */
    struct fips_figure *counters;   /* one for each of the summary's counters, if it has any */
    const struct fips_graph *graph; /* of its process; NULL if no frame was traced */
    struct fips_pass_place place;   /* of a pass */
    struct fips_dispatches dispatches;
    uint64_t timed_frames;
    bool is_compute;                 /* all its shaders are */
    uint32_t depth;                  /* of a group */
    bool on_gpu;                     /* it has calls that could have been timed */
    bool has_gpu, has_cpu, has_wall; /* false where unmeasured */
    bool few_frames;                 /* the interval is wide */
};

/* A GL function, a sampled function on one thread, or a region. */
struct fips_cpu_line {
    const struct fips_catalog *catalog;
    const char *name; /* not yet printable */
    double cpu_ms;
    /* Of a GL function. The share is NAN unless it sets state that fips follows. */
    double calls, waits, wait_ms, redundant_percent;
    enum fips_op op; /* FIPS_OP_COUNT if it has none */
    uint32_t object; /* as in struct fips_cpu_cell */
    /* Of a sampled one: with all that it calls, and with only the C and C++ libraries. The second
     * is 0 unless it is the program's own code. */
    double total_cpu_ms, programs_ms;
    double samples; /* that `cpu_ms` rests on */
    uint32_t function, thread;
    uint32_t group; /* of a region, which has a thread too */
};

struct fips_cpu_lines {
    struct fips_cpu_line *all; /* most time first */
    size_t count;
};

enum fips_limit {
    FIPS_LIMIT_UNKNOWN,
    FIPS_LIMIT_GPU,
    FIPS_LIMIT_PROGRAM,
    FIPS_LIMIT_DRIVER,
    FIPS_LIMIT_SLEEP,
    FIPS_LIMIT_DISPLAY
};

/* Why that is the limit. */
enum fips_reason {
    FIPS_REASON_NONE,   /* there is too little evidence */
    FIPS_REASON_BUSY,   /* the GPU or the render thread is nearly always busy */
    FIPS_REASON_THREAD, /* the render thread waits for another */
    FIPS_REASON_PACED,
    FIPS_REASON_EVENTS,
    FIPS_REASON_WAITS, /* it sleeps or waits for the display, but keeps to no deadline */
    FIPS_REASON_TURNS,
    FIPS_REASON_SPINS /* the GPU or the driver, which may be spinning on a full queue */
};

enum fips_pacing_kind {
    FIPS_PACING_NONE,
    FIPS_PACING_VSYNC,
    FIPS_PACING_LIMITER,
    FIPS_PACING_EVENTS
};

struct fips_pacing {
    enum fips_pacing_kind kind;
    double own_period_ms; /* of its limiter or vsync, which a target may differ from */
    double period_ms; /* the deadline; 0 if there is none, and then neither are the next three */
    uint64_t missed_frames;
    double missed_share;
    double spare_ms; /* in a usual frame; negative if that is late */
};

enum fips_thread_role {
    FIPS_ROLE_RENDER_THREAD,
    FIPS_ROLE_PROGRAM_THREAD,
    FIPS_ROLE_DRIVER_THREAD
};

struct fips_listed_thread {
    const struct fips_catalog *catalog;
    uint32_t id;
    enum fips_thread_role role;
    double cpu_ms;
    double queued_ms; /* ready to run, without a core; see struct fips_thread_work */
};

/* For how long it can hold another thread up in a frame. It may be NULL. */
static inline double fips_thread_busy_ms(const struct fips_listed_thread *thread)
{
    return thread ? thread->cpu_ms + thread->queued_ms : 0;
}

enum {
    FIPS_LISTED_HITCHES = 10,
    FIPS_LISTED_THREADS = FIPS_MAX_THREADS
};

struct fips_listed_hitch {
    struct fips_hitch worst;
    const struct fips_catalog *catalog;
};

struct fips_summary {
    struct fips_frame_totals sums;
    const struct fips_catalog *catalog; /* of the source with most frames; NULL if none */
    const char *renderer;
    enum fips_method method;       /* the commonest */
    enum fips_frame_end frame_end; /* likewise */
    struct {
        double mean, p50, p90, p99, max;
        double worst_1_percent, worst_01_percent; /* means of the longest frames */
    } frame_ms;
    uint64_t steady_frames; /* all but frame 0; they make the frame times and the account */
    double account_ms[FIPS_PART_COUNT];
    bool has_account;
    double busy_ms; /* the render thread's part of the frame, without its time to spare */
    struct fips_listed_thread threads[FIPS_LISTED_THREADS]; /* busiest first */
    size_t thread_count;
    bool is_threaded;       /* as in the catalog of any source */
    double gpu_ms;          /* the lines and what is unattributed */
    double unattributed_ms; /* 0 unless whole frames were timed */
    double first_use_ms;    /* part of gpu_ms: each shader's and op's first frame */
    double whole_gpu_ms;    /* of the steady frames, as measured; 0 if unknown */
    bool has_gpu, has_whole_gpu;
    double cost_percent;
    double draws_cpu_ms; /* inside draws and dispatches */
    enum fips_limit limit;
    enum fips_reason reason;
    struct fips_listed_thread limit_thread; /* has no catalog unless a thread is the limit */
    struct fips_pacing pacing;
    struct fips_listed_hitch hitches[FIPS_LISTED_HITCHES]; /* longest first */
    size_t hitch_count;

    double gpu_calls, timed_calls, unmeasured_calls;
    struct fips_cpu_lines calls, functions;
    struct fips_cpu_lines regions;  /* only those that make no GPU work */
    uint64_t samples, lost_samples; /* of the whole run */
    enum fips_sampling sampling;
    enum fips_by wanted_by; /* the view's; if that lists CPU time, `by` is by op */
    enum fips_by by;
    bool has_key;            /* the run recorded what `by` asks for */
    struct fips_line *lines; /* most expensive first; groups as a tree, each after its parent */
    size_t line_count;
    struct fips_graph *graphs; /* a list */
    struct fips_counter_column counters[FIPS_MAX_COUNTER_COLUMNS];
    size_t counter_count;
    bool counters_overflowed;
};

/* Sums the sources, which must outlive the summary. False when out of memory. */
bool fips_summary_init(struct fips_summary *summary, const struct fips_source *sources,
                       size_t source_count, const struct fips_view *view);
void fips_summary_free(struct fips_summary *summary);

/* How one thread's samples divide. One that shows only libraries which work for both is left out.
 */
struct fips_sampled_split {
    uint64_t program_ns, driver_ns, samples;
};

/* What a verdict needs of the rows and the samples, as totals. */
struct fips_row_sums {
    double gpu_ns, first_use_ns, draws_cpu_ns;
    struct fips_sampled_split split;
};

/* A quick summary with only the frames' figures and the verdict, which need not be freed. It reads
 * only the sums, threads and times of the source's first segment. */
void fips_summary_init_verdict(struct fips_summary *summary, const struct fips_source *source,
                               const struct fips_row_sums *work);

/* The lines that the view has asked for in place of the rows, or NULL. */
static inline const struct fips_cpu_lines *fips_listed_cpu_lines(const struct fips_summary *summary)
{
    return summary->wanted_by == FIPS_BY_CALL       ? &summary->calls
           : summary->wanted_by == FIPS_BY_FUNCTION ? &summary->functions
                                                    : NULL;
}

/* What follows the title, with its leading spaces: "  water". Not yet printable. */
void fips_line_label(const struct fips_line *line, struct fips_text *text);

/* For qsort: most expensive first. */
int fips_line_compare(const void *left, const void *right);

/* Why the figures may not be right, a line each. */
void fips_summary_notes(const struct fips_summary *summary, struct fips_text *notes);
