#include "usage/scribe.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/util.h"

/* The counts wrap. */
static bool precedes(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b) < 0;
}

static void write_period(struct fips_scribe *scribe, const struct fips_period *period,
                         const struct fips_usage *reading)
{
    const struct fips_periods *periods = scribe->periods;
    struct fips_usage_line line = {
        .pid = periods->pid,
        .stream = periods->stream,
        .frame = period->frame,
        .start_ns = period->start_ns,
        .end_ns = period->end_ns,
        .time_s = (double)fips_minus_or_zero(period->end_ns, periods->origin_ns) / FIPS_SECOND,
        .fps = period->fps,
        .usage = *reading};
    /* The process's own figures are finer than the clock ticks in /proc. */
    line.usage.cpu_user_percent = period->cpu_user_percent;
    line.usage.cpu_system_percent = period->cpu_system_percent;
    if (isnan(line.usage.resident_bytes))
        line.usage.resident_bytes = period->resident_bytes;
    fips_usage_offer_load(&line.usage, period->timed_percent, FIPS_USAGE_TIMING);
    scribe->write(scribe->data, &line);
}

static void write_sampled(struct fips_scribe *scribe, bool is_last)
{
    struct fips_periods *periods = scribe->periods;
    for (uint32_t index = periods->written;
         precedes(index, scribe->sampled) && scribe->sampled - index <= FIPS_PERIOD_RING &&
         (is_last || precedes(index, periods->completed));
         index++) {
        struct fips_period period = *fips_period_at(periods, index);
        uint32_t expected = index;
        if (atomic_compare_exchange_strong(&periods->written, &expected, index + 1) &&
            !period.is_void)
            write_period(scribe, &period, &scribe->readings[index % FIPS_SCRIBE_READINGS]);
    }
}

static void take_reading(struct fips_scribe *scribe, struct fips_usage *reading)
{
    if (!scribe->sampler) {
        char renderer[sizeof scribe->periods->renderer];
        snprintf(renderer, sizeof renderer, "%.*s", (int)sizeof renderer - 1,
                 scribe->periods->renderer);
        scribe->sampler = fips_sampler_open(scribe->periods->pid, renderer);
    }
    fips_sampler_read(scribe->sampler, fips_now_ns(), reading);
}

/* A reading must not count a pause. Returns whether the period follows one that is news. */
static bool pass_start(struct fips_scribe *scribe, uint32_t index)
{
    if (precedes(index, scribe->baselined))
        return false;
    scribe->baselined = index + 1;
    bool follows_gap = fips_period_at(scribe->periods, index)->follows_gap;
    if (follows_gap)
        fips_sampler_restart(scribe->sampler);
    return follows_gap;
}

void fips_scribe_serve(struct fips_scribe *scribe, bool is_last)
{
    struct fips_periods *periods = scribe->periods;
    uint32_t written = periods->written, ended = periods->ended;
    if (ended - written > FIPS_PERIOD_RING)
        return; /* the program has scribbled on it */
    if (scribe->sampled - written > ended - written)
        scribe->baselined = scribe->sampled = written; /* another scribe has been at work */

    /* Periods that ended while we were busy share a reading. */
    struct fips_usage reading;
    for (uint32_t index = scribe->sampled; index != ended; index++)
        pass_start(scribe, index);
    if (scribe->sampled != ended)
        take_reading(scribe, &reading);
    write_sampled(scribe, is_last);
    while (scribe->sampled != ended) {
        scribe->readings[scribe->sampled++ % FIPS_SCRIBE_READINGS] = reading;
        write_sampled(scribe, is_last);
    }
    if (!is_last && periods->begun != ended && pass_start(scribe, ended))
        take_reading(scribe, &reading);
}
