/* What every format of a comparison says. Text from the program is not yet made printable. */
#pragma once

#include "diff/comparison.h"

enum {
    MAX_WARNINGS = 5
};

struct warnings {
    char *all[MAX_WARNINGS];
    size_t count;
};

extern const char *const verdict_words[];
extern const char *const matched_by_words[];

/* The sentence after the verdict. */
const char *verdict_explanation(const struct comparison *comparison);

/* Why the two sides may not be comparable. */
struct warnings warnings_find(const struct comparison *comparison);
void warnings_free(struct warnings *warnings);

struct side_totals {
    uint64_t frames, timed_frames;
};
struct side_totals side_totals(const struct comparison *comparison, enum side side);
