/* What every format of a comparison says. Text from the program is not yet made printable. */
#pragma once

#include "diff/comparison.h"

enum {
    MAX_WARNINGS = 8
};

struct warnings {
    char *all[MAX_WARNINGS];
    size_t count;
};

extern const char *const verdict_words[];
extern const char *const matched_by_words[];
extern const char *const gate_words[];
extern const char *const stop_words[];

/* Why the two sides may not be comparable. */
struct warnings warnings_find(const struct comparison *comparison);
void warnings_free(struct warnings *warnings);

struct side_totals {
    const struct samples *first;
    uint64_t frames, timed_frames, hitches;
    const char *worst_hitch; /* of the first capture that has any, or NULL */
    double low_fps;
    double counters[FIPS_COUNTER_COUNT]; /* per frame */
};
struct side_totals side_totals(const struct comparison *comparison, enum side side);
