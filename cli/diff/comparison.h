/* Two sets of captures compared, ready for any format. docs/internals/statistics.md gives the
 * reasoning. */
#pragma once

#include "diff/samples.h"
#include "diff/statistics.h"

/* "Unchanged" is a claim too: the interval must lie within this much either way. */
#define UNCHANGED_MARGIN 0.1

enum side {
    BEFORE,
    AFTER,
    SIDE_COUNT
};

/* From the surest way to the least sure. */
enum matched_by {
    MATCHED_BY_NOTHING,
    MATCHED_BY_OP,
    MATCHED_BY_LABEL,
    MATCHED_BY_HASH,
    MATCHED_BY_LINK_ORDER,
    MATCHED_BY_DRAW
};

enum verdict {
    VERDICT_INCONCLUSIVE,
    VERDICT_UNCHANGED,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_MIXED, /* of the whole only */
    /* Of rows only. */
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_UNMEASURED
};

/* From best to worst. */
enum gate {
    GATE_NONE,
    GATE_PASSED,
    GATE_INCONCLUSIVE,
    GATE_FAILED
};

/* Why --run stopped. */
enum stop {
    STOP_NONE, /* it has not, or the captures were given */
    STOP_SURE,
    STOP_TIME_LIMIT,
    STOP_RUN_LIMIT,
    STOP_INTERRUPTED
};

struct limits {
    double gpu_percent, stutter_percent, missed_percent; /* negative for no gate */
    bool fail_inconclusive;
};

/* Something measured on both sides. */
struct figure {
    double ms[SIDE_COUNT]; /* per frame */
    struct change change;
    enum verdict verdict;
    enum gate gate;
};

struct row {
    const struct series **series;                /* by capture; NULL where it is absent */
    const struct identity *identity[SIDE_COUNT]; /* likewise */
    enum matched_by matched_by;
    double calls[SIDE_COUNT];
    double share; /* of the GPU time; the mean of both sides */
    bool is_measured, has_children;
    struct figure gpu; /* its interval covers the change both as measured and less drift */
    struct change net; /* the change less drift */
};

struct function_row {
    const char *name;
    struct figure cpu;
};

struct comparison {
    /* Given by the caller. */
    const struct samples *captures; /* those before, then those after */
    size_t counts[SIDE_COUNT];
    enum fips_by by;
    struct limits limits;
    /* With --run, how often the captures have been compared, counting this time; otherwise 0. Each
     * look takes half the risk of the one before, so that all together take no more than one. */
    int look;
    enum stop stop;
    bool shows_all_rows;

    struct row *rows; /* the largest movement first */
    size_t row_count;
    struct function_row *functions; /* likewise; none unless every capture has samples */
    size_t function_count;
    struct change drift;               /* unknown if none is subtracted */
    struct figure totals[TOTAL_COUNT]; /* as measured */
    struct figure gpu_net;             /* less drift, if there is any */
    struct figure stutter;             /* TOTAL_SLOWEST ÷ TOTAL_P50 */
    /* The share of frames that missed their deadline. Its change is a difference, not a ratio. */
    struct figure missed;
    bool has_account, has_whole_gpu; /* in every capture */
    bool is_paced; /* in some capture, so that the frame times hide what the work takes */
    enum verdict verdict;
    const char *explanation;
    enum gate gate;
    const char *doubt; /* why the gate is inconclusive */
    bool fails;
};

static inline size_t comparison_capture_count(const struct comparison *comparison)
{
    return comparison->counts[BEFORE] + comparison->counts[AFTER];
}

static inline enum side comparison_side(const struct comparison *comparison, size_t capture)
{
    return capture < comparison->counts[BEFORE] ? BEFORE : AFTER;
}

static inline const struct identity *row_identity(const struct row *row)
{
    return row->identity[row->identity[AFTER] ? AFTER : BEFORE];
}

static inline bool row_is_paired(const struct row *row)
{
    return row->identity[BEFORE] && row->identity[AFTER];
}

static inline bool row_is_edited(const struct row *row)
{
    const struct identity *before = row->identity[BEFORE], *after = row->identity[AFTER];
    return before && after && before->hash != after->hash &&
           !(before->code && before->code == after->code);
}

/* The steps, in order: rows, figures, verdicts and the gate. */
void comparison_match(struct comparison *comparison);
void comparison_measure(struct comparison *comparison);
void comparison_judge(struct comparison *comparison);
void comparison_gate(struct comparison *comparison);

/* Apart from those: the sampled functions, which tell why a frame time moved, but decide no
 * verdict. */
void comparison_compare_functions(struct comparison *comparison);

enum verdict verdict_of_change(struct change change);

/* Whether so many milliseconds more or less of GPU time matter to the frame. */
bool comparison_matters(const struct comparison *comparison, double ms);

/* Whether the CPU's work in a paced frame surely changed, by enough to matter. */
bool comparison_busy_time_moved(const struct comparison *comparison);

/* What a figure's change comes to in milliseconds, without its sign. */
double figure_moved_ms(const struct figure *figure);

void comparison_free(struct comparison *comparison);
