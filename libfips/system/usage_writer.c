#include "system/usage_writer.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/util.h"

/* The counts wrap. */
static bool precedes(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b) < 0;
}

static void write_period(struct fips_usage_writer *writer, const struct fips_period *period,
                         const struct fips_usage *reading)
{
    const struct fips_periods *periods = writer->periods;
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
    writer->write(writer->data, &line);
}

static void write_sampled(struct fips_usage_writer *writer, bool is_last)
{
    struct fips_periods *periods = writer->periods;
    for (uint32_t index = periods->written;
         precedes(index, writer->sampled) && writer->sampled - index <= FIPS_PERIOD_RING &&
         (is_last || precedes(index, periods->completed));
         index++) {
        struct fips_period period = *fips_period_at(periods, index);
        uint32_t expected = index;
        if (atomic_compare_exchange_strong(&periods->written, &expected, index + 1) &&
            !period.is_void)
            write_period(writer, &period, &writer->readings[index % FIPS_USAGE_WRITER_READINGS]);
    }
}

static void take_reading(struct fips_usage_writer *writer, struct fips_usage *reading)
{
    if (!writer->reader) {
        char renderer[sizeof writer->periods->renderer];
        snprintf(renderer, sizeof renderer, "%.*s", (int)sizeof renderer - 1,
                 writer->periods->renderer);
        writer->reader = fips_usage_reader_open(
            writer->own_pid ? writer->own_pid : writer->periods->pid, renderer);
    }
    fips_usage_reader_read(writer->reader, fips_now_ns(), reading);
}

/* Restarts the reader if the period follows a pause, which a reading must not span. Returns whether
 * it did so, which is at most once for a period. */
static bool restart_after_gap(struct fips_usage_writer *writer, uint32_t index)
{
    if (precedes(index, writer->baselined))
        return false;
    writer->baselined = index + 1;
    bool follows_gap = fips_period_at(writer->periods, index)->follows_gap;
    if (follows_gap)
        fips_usage_reader_restart(writer->reader);
    return follows_gap;
}

void fips_usage_writer_serve(struct fips_usage_writer *writer, bool is_last)
{
    struct fips_periods *periods = writer->periods;
    uint32_t written = periods->written, ended = periods->ended;
    if (ended - written > FIPS_PERIOD_RING)
        return; /* the program has corrupted the shared memory */
    if (writer->sampled - written > ended - written)
        writer->baselined = writer->sampled = written; /* another writer has been at work */

    /* Periods that ended while we were busy share a reading. */
    struct fips_usage reading;
    for (uint32_t index = writer->sampled; index != ended; index++)
        restart_after_gap(writer, index);
    if (writer->sampled != ended)
        take_reading(writer, &reading);
    write_sampled(writer, is_last);
    while (writer->sampled != ended) {
        writer->readings[writer->sampled++ % FIPS_USAGE_WRITER_READINGS] = reading;
        write_sampled(writer, is_last);
    }
    if (!is_last && periods->begun != ended && restart_after_gap(writer, ended))
        take_reading(writer, &reading);
}
