/* What the counters have measured over spans that have ended, until the driver has the results. */
#pragma once

#include "gl/measure/hw_counters/plan.h"

enum {
    FIPS_MAX_SAMPLES = 65536
};

struct fips_sample {
    struct fips_batch *batch;
    GLuint handle; /* 0 once given up */
    uint32_t row, site_row, turns;
    bool awaits_time; /* from the span's timer query */
    uint64_t calls, ns, record;
};

/* A ring, indexed by ever-growing positions: first <= claimed <= end, as in queries.h. */
struct fips_samples {
    size_t first, claimed, end;
    size_t timed;             /* no sample before this awaits its time */
    size_t vendors;           /* how many are of a vendor's counters */
    struct fips_sample *ring; /* of FIPS_MAX_SAMPLES */
};

static inline struct fips_sample *fips_sample_at(struct fips_samples *samples, size_t position)
{
    return &samples->ring[position % FIPS_MAX_SAMPLES];
}

/* The caller sees to it that there is room. */
void fips_samples_add(struct fips_samples *samples, struct fips_sample sample);

/* For the oldest sample that awaits its time. */
void fips_samples_time(struct fips_samples *samples, uint64_t ns);

/* Notes which frame record awaits the samples added since the last claim. */
void fips_samples_claim(struct fips_samples *samples, uint64_t record);

/* Passes finished, claimed samples to the recorder. Unless their context `is_current`, gives them
 * up. No query buffer may be bound. */
void fips_samples_collect(struct fips_recorder *recorder, struct fips_samples *samples,
                          bool is_current);
