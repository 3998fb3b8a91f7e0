/*
 * A row's time over many frames, of which only some were timed.
 *
 * Measured calls count as measured. The others are charged the time per call of measured ones in
 * frames of the same shape (similar numbers of calls and key changes), each weighted by the
 * untimed frames it stands for. A row's first frame stands for no other, because drivers compile
 * and allocate on first use. Under the serial method that compiling would pass for GPU time, so
 * what a first frame spends in its draws far beyond later frames is left out of it.
 */
#pragma once

#include "model/catalog.h"
#include "model/frame.h"

enum {
    FIPS_STRATA = 8
};

struct fips_rate {
    double calls, ns;
};

struct fips_stratum {
    double untimed_calls;
    struct fips_rate rate;
    uint32_t calls_class, changes_class;
};

struct fips_estimate {
    uint64_t calls, timed_calls, gpu_ns, clocked_calls, cpu_ns;
    uint64_t frames, timed_frames;
    uint64_t first_use_gpu_ns;
    struct fips_rate cpu_rate;
    struct fips_rate first_use_cpu; /* where it is part of gpu_ns */
    uint32_t stratum_count;
    uint16_t listed, has_had_calls;
    struct fips_stratum strata[FIPS_STRATA];
};

struct fips_estimated {
    double gpu_ns, cpu_ns;
    double first_use_ns; /* part of gpu_ns */
    double calls;
    double guessed_calls;  /* charged at a rate from unlike or earlier frames */
    double unpriced_calls; /* left out of gpu_ns, for want of any rate */
    double uncosted_calls; /* left out of cpu_ns likewise */
    struct fips_rate rate; /* all that was measured after the first use, weighted */
};

/* Any fresh measurement outweighs a rate kept from an earlier report. */
#define FIPS_KEPT_WEIGHT 1e-12

/* A frame that was sure to be timed stands for no other, yet beats having no rate at all. */
static inline double fips_frames_stood_for(double one_in)
{
    return one_in > 1 ? one_in - 1 : 1e-3;
}

/* A damaged capture can price calls past what an integer holds. */
static inline uint64_t fips_whole_ns(double ns)
{
    return ns < 0x1p63 ? (uint64_t)ns : INT64_MAX;
}

void fips_estimate_add(struct fips_estimate *estimate, const struct fips_frame *frame,
                       const struct fips_cell *cell, const struct fips_row *row);

/* Starts again from zero, but keeps the rates until newer ones are measured. */
void fips_estimate_restart(struct fips_estimate *estimate);

/* The frames so far were pieces of the first, and give no rate for those to come. */
void fips_estimate_merge_startup(struct fips_estimate *estimate);

struct fips_estimated fips_estimate_result(const struct fips_estimate *estimate);
