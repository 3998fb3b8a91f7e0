/* Two sets of captures compared, ready for any format. docs/diff.md gives the reasoning. */
#pragma once

#include "diff/samples.h"
#include "diff/statistics.h"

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
    MATCHED_BY_LINK_ORDER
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

/* Something measured on both sides. */
struct figure {
    double ms[SIDE_COUNT]; /* per frame */
    struct change change;
    enum verdict verdict;
    bool fails;
};

struct row {
    const struct series **series;                /* by capture; NULL where it is absent */
    const struct identity *identity[SIDE_COUNT]; /* likewise */
    enum matched_by matched_by;
    double calls[SIDE_COUNT];
    bool is_measured;
    struct figure gpu; /* its change is net of drift */
};

struct comparison {
    /* Given by the caller. */
    const struct samples *captures; /* those before, then those after */
    size_t counts[SIDE_COUNT];
    double fail_above; /* percent; negative for no gate */

    struct row *rows; /* the largest movement first */
    size_t row_count;
    struct change drift; /* common to the unchanged rows, if there are enough of them */
    bool is_disturbed;   /* even the unchanged rows vary much from frame to frame */
    struct figure gpu_net, gpu, frame;
    enum verdict verdict;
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
    return row_is_paired(row) && row->identity[BEFORE]->hash != row->identity[AFTER]->hash;
}

/* The three steps, in order: rows, then figures, then verdicts. */
void comparison_match(struct comparison *comparison);
void comparison_measure(struct comparison *comparison);
void comparison_judge(struct comparison *comparison);

void comparison_free(struct comparison *comparison);
