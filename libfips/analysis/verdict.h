/* What limits the frame rate. It is judged by what is busy, since the place where a thread waits
 * differs from driver to driver. docs/internals/analysis.md gives the rules. */
#pragma once

#include "analysis/summary.h"

/* Each ends with NULL. `bound` is the coarser verdict that JSON reports also carry. */
extern const char *const fips_limit_words[];
const char *fips_bound_word(enum fips_limit limit);

/* Sets the summary's limit, reason and pacing, from all the rest. `target_fps` may be 0. */
void fips_verdict_find(struct fips_summary *summary, const struct fips_frame_times *times,
                       double target_fps);

/* What would be needed for a verdict; NULL if nothing. */
const char *fips_missing_evidence(const struct fips_summary *summary);

/* Milliseconds of a mean frame, without fips's part. */
struct fips_loads {
    double frame, gpu;
    /* The render thread's, by enum fips_account_part. On a software renderer, the vertex work in
     * draw calls counts as a wait for the GPU. */
    double parts[FIPS_PART_COUNT];
    const struct fips_listed_thread *render; /* these may be NULL */
    const struct fips_listed_thread *worker; /* the busiest of the program's others */
    const struct fips_listed_thread *driver; /* the busiest that takes over GL calls */
    double workers;                          /* all the program's other threads */
};

struct fips_loads fips_loads_of(const struct fips_summary *summary);

/* Whether a thread never rests, and yet holds no frame up. */
bool fips_has_spinning_thread(const struct fips_summary *summary, const struct fips_loads *loads);

/* Among those that a frame has to wait for. */
double fips_busiest_other_thread_ms(const struct fips_summary *summary,
                                    const struct fips_loads *loads);

/* Whether links go on all through the frames, and so are no start-up. */
static inline bool fips_keeps_linking(const struct fips_summary *summary)
{
    return summary->sums.linking_frames >= FIPS_MAX(summary->steady_frames / 4, 5);
}

static inline bool fips_misses_its_rate(const struct fips_summary *summary)
{
    return summary->pacing.missed_share > 0.5;
}
