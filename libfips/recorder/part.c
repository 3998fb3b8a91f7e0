#include "recorder/part.h"

#include "base/clock.h"
#include "base/util.h"

/* Wrappers are too quick to clock, so their cost is reckoned in readings of the clock, which scale
 * with the machine. Their first calls in a frame find the caches as cold as its end does, and cost
 * about as much again as that. The benchmark checks the sum. */
static const double readings_per_fast_call = 0.2, readings_per_full_call = 1,
                    readings_per_switch = 0.25, frame_ends_per_frame = 2;

/* A swap wakes other processes, so a longer one was most likely descheduled. */
static const uint64_t longest_frame_end_ns = 100 * FIPS_US;

bool fips_part_init(struct fips_part *part)
{
    *part = (struct fips_part){.tables = fips_pages_create(sizeof *part->tables)};
    return part->tables;
}

void fips_part_free(struct fips_part *part)
{
    fips_pages_destroy(part->tables, sizeof *part->tables);
}

FIPS_EACH_FRAME void fips_part_clear(struct fips_part *part)
{
    struct fips_part_tables *tables = part->tables;
    for (size_t i = 0; i < part->used_count; i++)
        tables->cells[tables->used[i]] = (struct fips_cell){0};
    *part = (struct fips_part){.tables = tables};
}

FIPS_EACH_FRAME void fips_part_add_cost(const struct fips_part *part, uint64_t clock_cost_ns,
                                        struct fips_frame_cost *cost)
{
    double reading_ns = (double)clock_cost_ns;
    double per_call_ns = reading_ns * ((double)part->full_calls * readings_per_full_call +
                                       (double)part->clock_reads);
    cost->always_ns +=
        reading_ns *
            ((double)(part->counters.draw_calls + part->quick_calls) * readings_per_fast_call +
             (double)part->counters.program_switches * readings_per_switch) +
        (double)FIPS_MIN(part->frame_end_ns, longest_frame_end_ns) * frame_ends_per_frame;
    *(part->spans ? &cost->timing_ns : &cost->always_ns) += per_call_ns;
    cost->timing_ns += (double)part->timing_ns;
    cost->drains += part->method == FIPS_METHOD_SERIAL ? (double)part->spans : 0;
    cost->waited_ns += (double)part->waited_ns;
    cost->queries += (double)(part->awaited_spans + part->awaited_samples);
}
