#include "model/estimate.h"

#include <stdlib.h>

#include "base/util.h"

static const double kept_calls = FIPS_KEPT_WEIGHT;
/* A first use may price this many times its own calls, so that very short runs get figures. */
static const double first_use_reach = 4;
static const double least_compile_ns = 1e6;

enum {
    LATE_FRAMES = 3
};

static uint32_t bit_length(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

/* Half octaves: 1, 2, 3, 4-5, 6-7, 8-11 and so on. */
static uint32_t calls_class(uint64_t calls)
{
    uint32_t bits = bit_length(calls);
    return bits < 2 ? bits : 2 * bits - 2 + (uint32_t)(calls >> (bits - 2) & 1);
}

static int distance(const struct fips_stratum *a, const struct fips_stratum *b)
{
    return abs((int)a->calls_class - (int)b->calls_class) +
           abs((int)a->changes_class - (int)b->changes_class);
}

/* -1 if there is none. */
static int nearest(const struct fips_estimate *estimate, const struct fips_stratum *shape,
                   bool with_rate)
{
    int best = -1;
    for (int i = 0; i < (int)estimate->stratum_count; i++) {
        const struct fips_stratum *stratum = &estimate->strata[i];
        if (with_rate && stratum->rate.calls <= 0)
            continue;
        if (best < 0 || distance(stratum, shape) < distance(&estimate->strata[best], shape))
            best = i;
    }
    return best;
}

static struct fips_stratum *stratum_for(struct fips_estimate *estimate,
                                        const struct fips_frame *frame,
                                        const struct fips_cell *cell)
{
    struct fips_stratum shape = {.calls_class = calls_class(cell->calls),
                                 .changes_class = bit_length(frame->changes) / 2};
    int at = nearest(estimate, &shape, false);
    if (at < 0 ||
        (distance(&estimate->strata[at], &shape) && estimate->stratum_count < FIPS_STRATA)) {
        at = (int)estimate->stratum_count++;
        estimate->strata[at] = shape;
    }
    return &estimate->strata[at];
}

static void rate_add(struct fips_rate *rate, double weight, uint64_t calls, uint64_t ns)
{
    rate->calls += weight * (double)calls;
    rate->ns += weight * (double)ns;
}

void fips_estimate_add(struct fips_estimate *estimate, const struct fips_frame *frame,
                       const struct fips_cell *cell, const struct fips_row *row)
{
    /* A row's first calls come later than its first frame if another thread made them. */
    bool first_use =
        frame->number == row->first_frame ||
        (!estimate->has_had_calls && frame->number - row->first_frame <= LATE_FRAMES && !row->site);
    estimate->has_had_calls = true;
    estimate->calls += cell->calls;
    estimate->timed_calls += cell->timed_calls;
    estimate->gpu_ns += cell->gpu_ns;
    estimate->clocked_calls += cell->clocked_calls;
    estimate->cpu_ns += cell->cpu_ns;
    estimate->frames++;
    estimate->timed_frames += cell->timed_calls > 0;
    if (first_use && cell->timed_calls) {
        estimate->first_use_gpu_ns += cell->gpu_ns;
        if (frame->method == FIPS_METHOD_SERIAL && fips_op_traits[row->op] & FIPS_RENDERS)
            rate_add(&estimate->first_use_cpu, 1, cell->clocked_calls, cell->cpu_ns);
        /* The first frame prices its own unmeasured calls, however many. */
        estimate->gpu_ns +=
            fips_whole_ns((double)fips_minus_or_zero(cell->calls, cell->timed_calls) *
                          (double)cell->gpu_ns / (double)cell->timed_calls);
        return;
    }

    struct fips_stratum *stratum = stratum_for(estimate, frame, cell);
    stratum->untimed_calls += (double)cell->calls - (double)cell->timed_calls;
    if (!first_use) {
        double weight = fips_frames_stood_for(frame->one_in);
        rate_add(&stratum->rate, weight, cell->timed_calls, cell->gpu_ns);
        rate_add(&estimate->cpu_rate, weight, cell->clocked_calls, cell->cpu_ns);
    }
}

static struct fips_rate keep(struct fips_rate rate)
{
    return rate.calls > 0 ? (struct fips_rate){kept_calls, rate.ns / rate.calls * kept_calls}
                          : rate;
}

void fips_estimate_restart(struct fips_estimate *estimate)
{
    struct fips_estimate next = {.cpu_rate = keep(estimate->cpu_rate), .has_had_calls = true};
    /* Half the strata stay free for the shapes of a new scene. */
    uint32_t first = estimate->stratum_count == FIPS_STRATA ? FIPS_STRATA / 2 : 0;
    for (uint32_t i = 0; i < estimate->stratum_count; i++) {
        struct fips_stratum stratum = estimate->strata[i];
        if (stratum.rate.calls <= (i < first ? kept_calls : 0))
            continue;
        stratum.untimed_calls = 0;
        stratum.rate = keep(stratum.rate);
        next.strata[next.stratum_count++] = stratum;
    }
    *estimate = next;
}

void fips_estimate_merge_startup(struct fips_estimate *estimate)
{
    for (uint32_t i = 0; i < estimate->stratum_count; i++) {
        struct fips_stratum *stratum = &estimate->strata[i];
        if (stratum->rate.calls > 0 && stratum->untimed_calls > 0) {
            estimate->gpu_ns +=
                fips_whole_ns(stratum->untimed_calls * stratum->rate.ns / stratum->rate.calls);
            stratum->untimed_calls = 0;
        }
        stratum->rate = (struct fips_rate){0};
    }
    estimate->first_use_gpu_ns = estimate->gpu_ns;
    /* The CPU time of an untimed call is no part of the GPU time, and may hold a wait. */
    if (estimate->first_use_cpu.calls > 0 && estimate->timed_calls == estimate->calls)
        estimate->first_use_cpu =
            (struct fips_rate){(double)estimate->clocked_calls, (double)estimate->cpu_ns};
    estimate->cpu_rate = (struct fips_rate){0};
    estimate->frames = estimate->timed_frames = 0;
}

/* Prices `*calls` by the first use, if that reaches, and takes them off. */
static double price_by_first_use(double *calls, uint64_t measured_calls, uint64_t measured_ns)
{
    if (*calls <= 0 || *calls > first_use_reach * (double)measured_calls)
        return 0;
    double ns = *calls * (double)measured_ns / (double)measured_calls;
    *calls = 0;
    return ns;
}

static double compile_ns(const struct fips_estimate *estimate)
{
    if (estimate->cpu_rate.calls <= 0)
        return 0;
    double usual_ns =
        estimate->first_use_cpu.calls * estimate->cpu_rate.ns / estimate->cpu_rate.calls;
    double excess_ns = estimate->first_use_cpu.ns - usual_ns;
    return excess_ns > FIPS_MAX(usual_ns / 2, least_compile_ns)
               ? FIPS_MIN(excess_ns, (double)estimate->first_use_gpu_ns)
               : 0;
}

struct fips_estimated fips_estimate_result(const struct fips_estimate *estimate)
{
    struct fips_estimated result = {.gpu_ns = (double)estimate->gpu_ns - compile_ns(estimate),
                                    .first_use_ns =
                                        (double)estimate->first_use_gpu_ns - compile_ns(estimate),
                                    .cpu_ns = (double)estimate->cpu_ns,
                                    .calls = (double)estimate->calls};
    for (uint32_t i = 0; i < estimate->stratum_count; i++) {
        const struct fips_stratum *stratum = &estimate->strata[i];
        result.rate.calls += stratum->rate.calls;
        result.rate.ns += stratum->rate.ns;
        if (estimate->calls <= estimate->timed_calls)
            continue;
        double calls = FIPS_MAX(stratum->untimed_calls, 0);
        int at = nearest(estimate, stratum, true);
        if (at < 0) {
            result.unpriced_calls += calls;
            result.guessed_calls += calls;
            continue;
        }
        const struct fips_stratum *priced = &estimate->strata[at];
        result.gpu_ns += calls * priced->rate.ns / priced->rate.calls;
        if (distance(priced, stratum) > 1 || priced->rate.calls <= kept_calls)
            result.guessed_calls += calls;
    }
    result.gpu_ns +=
        price_by_first_use(&result.unpriced_calls, estimate->timed_calls, estimate->gpu_ns);

    double unclocked = (double)fips_minus_or_zero(estimate->calls, estimate->clocked_calls);
    if (estimate->cpu_rate.calls > 0) {
        result.cpu_ns += unclocked * estimate->cpu_rate.ns / estimate->cpu_rate.calls;
    } else {
        result.cpu_ns += price_by_first_use(&unclocked, estimate->clocked_calls, estimate->cpu_ns);
        result.uncosted_calls = unclocked;
    }
    return result;
}
