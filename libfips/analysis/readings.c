#include "analysis/readings.h"

#include "analysis/strata.h"
#include "base/util.h"

enum {
    FRAMES_PER_TURN = 16 /* far more than it takes, with the wait for its results */
};

/* A row's first frame is often a program loading. */
static const double first_frame_weight = 1e-9;
/* Any fresh measurement outweighs a rate kept from an earlier report. */
static const double kept_weight = 1e-12;

void fips_tallies_add(struct fips_tallies *tallies, const struct fips_catalog *catalog,
                      const struct fips_frame *frame)
{
    for (int slot = 0; slot < FIPS_MAX_HW_COUNTERS; slot++)
        tallies->patience[slot] -= tallies->patience[slot] > 0;
    for (size_t i = 0; i < frame->reading_count; i++) {
        const struct fips_reading *reading = &frame->readings[i];
        uint16_t *index = &tallies->of_row[reading->row];
        if (!*index && tallies->count < FIPS_MAX_HW_COUNTER_ROWS)
            *index = (uint16_t)++tallies->count;
        tallies->overflowed |= !*index;
        if (!*index)
            continue;
        struct fips_tally *tally = &tallies->tallies[*index - 1][reading->slot - 1];
        double one_in = (double)FIPS_MAX(frame->one_in, 1) * FIPS_MAX(reading->turns, 1);
        double weight = reading->ns ? one_in : fips_frames_stood_for(one_in);
        if (!reading->ns && frame->number == catalog->rows[reading->row].first_frame)
            weight = first_frame_weight;
        tallies->patience[reading->slot - 1] =
            reading->turns > 1 ? reading->turns * FRAMES_PER_TURN : 1;
        tally->calls += (double)reading->calls;
        if (reading->ns) {
            tally->weight += weight * (double)reading->ns;
            tally->weighted_value += weight * (double)reading->ns * reading->value;
        } else {
            tally->value += reading->value;
            tally->weight += weight * (double)reading->calls;
            tally->weighted_value += weight * reading->value;
        }
    }
}

static void reweigh(struct fips_tally *tally, double weight)
{
    tally->weighted_value = tally->weighted_value / tally->weight * weight;
    tally->weight = weight;
}

void fips_tallies_restart(struct fips_tallies *tallies)
{
    for (uint32_t index = 0; index < tallies->count; index++) {
        for (int slot = 0; slot < FIPS_MAX_HW_COUNTERS; slot++) {
            struct fips_tally *tally = &tallies->tallies[index][slot];
            if (tally->weight <= 0)
                continue;
            tally->calls = tally->value = 0;
            reweigh(tally, tallies->patience[slot] ? kept_weight : 0);
        }
    }
}

bool fips_tallies_result(const struct fips_tallies *tallies, uint32_t row, uint32_t slot,
                         bool averaged, double calls, double *result)
{
    uint32_t index = tallies->of_row[row] - 1U;
    if (index >= FIPS_MAX_HW_COUNTER_ROWS || !(tallies->tallies[index][slot - 1].weight > 0))
        return false;
    const struct fips_tally *tally = &tallies->tallies[index][slot - 1];
    double rate = tally->weighted_value / tally->weight;
    /* Tallies are of the whole run, and so may cover more calls than one scene has. */
    *result = averaged               ? rate
              : calls < tally->calls ? tally->value * calls / tally->calls
                                     : tally->value + (calls - tally->calls) * rate;
    return *result >= 0 && *result < 1e100;
}
