#include "gl/measure/hw_counters/samples.h"

/* Larger values are garbage, and would not fit a capture. */
static const double largest_value = 1e17;

void fips_samples_add(struct fips_samples *samples, struct fips_sample sample)
{
    /* Keeps a quiet program to the ring's first pages. */
    if (samples->first == samples->end)
        samples->first = samples->claimed = samples->timed = samples->end = 0;
    *fips_sample_at(samples, samples->end++) = sample;
    samples->vendors += fips_batch_is_vendors(sample.batch);
}

void fips_samples_time(struct fips_samples *samples, uint64_t ns)
{
    while (samples->timed != samples->end) {
        struct fips_sample *sample = fips_sample_at(samples, samples->timed++);
        if (sample->awaits_time) {
            sample->awaits_time = false;
            sample->ns = ns;
            return;
        }
    }
}

void fips_samples_claim(struct fips_samples *samples, uint64_t record)
{
    while (samples->claimed != samples->end)
        fips_sample_at(samples, samples->claimed++)->record = record;
}

/* False while the result is pending. */
static bool read_sample(const struct fips_sample *sample, struct fips_reading *readings,
                        size_t *count)
{
    struct fips_hw_counter_run run = sample->batch->run;
    double values[FIPS_MAX_HW_COUNTERS];
    for (size_t i = 0; i < run.count; i++)
        values[i] = -1;
    if (!run.backend->read(run, sample->handle, values))
        return false;
    for (size_t i = 0; i < run.count; i++)
        if (values[i] >= 0 && values[i] < largest_value)
            readings[(*count)++] =
                (struct fips_reading){.row = sample->row,
                                      .slot = sample->batch->slots[i],
                                      .turns = sample->turns,
                                      .calls = sample->calls,
                                      .ns = run.counters[i].averaged ? FIPS_MAX(sample->ns, 1) : 0,
                                      .value = values[i]};
    fips_batch_give_back(sample->batch, sample->handle);
    return true;
}

void fips_samples_collect(struct fips_recorder *recorder, struct fips_samples *samples,
                          bool is_current)
{
    for (; samples->first != samples->claimed; samples->first++) {
        const struct fips_sample *sample = fips_sample_at(samples, samples->first);
        struct fips_reading readings[FIPS_MAX_HW_COUNTERS];
        size_t count = 0;
        if (is_current &&
            (sample->awaits_time || (sample->handle && !read_sample(sample, readings, &count))))
            return;
        samples->vendors -= fips_batch_is_vendors(sample->batch);
        samples->timed += samples->timed == samples->first;
        fips_recorder_add_readings(recorder, sample->record, sample->site_row, readings, count);
    }
}
