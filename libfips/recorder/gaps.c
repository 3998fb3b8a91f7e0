#include "recorder/gaps.h"

#include <stdatomic.h>

enum {
    WARY_FRAMES = 64
};

/* Less doubt than this share of a frame is not worth any flushes. */
static const double least_doubt = 0.125;
static const float kept_price = 1 - 1.0F / 8;
static const double kept_frames = 1 - 1.0 / 16;
/* Prices are estimates, so timestamps stand unless they keep reading well above them. */
static const double starved_load = 0.85;

static void learn(struct fips_recent_price *price, const struct fips_cell *cell)
{
    price->calls = price->calls * kept_price + (float)cell->timed_calls;
    price->ns = price->ns * kept_price + (float)cell->gpu_ns;
}

/* What the frame's calls are worth, or a negative number if some have no price. */
static double price(struct fips_gaps *gaps, const struct fips_catalog *catalog,
                    const struct fips_frame *frame, bool were_spans_isolated, bool *is_measured)
{
    double ns = 0;
    bool is_priced = true;
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        const struct fips_row *row = &catalog->rows[cell->row];
        if (!fips_row_is_gpu_work(row))
            continue;
        struct fips_recent_price *own = &gaps->of_row[cell->row],
                                 *pool = &gaps->of_pool[fips_pool_of(row)];
        if (cell->timed_calls && were_spans_isolated) {
            learn(own, cell);
            learn(pool, cell);
        }
        ns += (double)cell->gpu_ns;
        if (cell->calls <= cell->timed_calls)
            continue;
        const struct fips_recent_price *known = own->calls > 0 ? own : pool;
        *is_measured = false;
        if (known->calls > 0)
            ns += (double)(cell->calls - cell->timed_calls) * known->ns / known->calls;
        else
            is_priced = false;
    }
    return is_priced ? ns : -1;
}

void fips_gaps_remove(struct fips_gaps *gaps, const struct fips_catalog *catalog,
                      struct fips_frame *frame, uint64_t doubt_ns, bool were_spans_isolated)
{
    bool is_measured = true, is_starved = false;
    /* Our own flushes start the GPU early too, and so are no sign that the driver's do. */
    bool is_doubtful =
        !were_spans_isolated && (double)doubt_ns > least_doubt * (double)frame->gpu_ns;
    double priced_ns = price(gaps, catalog, frame, were_spans_isolated, &is_measured);
    if (frame->has_gpu_time && priced_ns >= 0) {
        /* The GPU was at work once all calls were made, and while the program waited for it. */
        uint64_t least_ns = FIPS_MAX(fips_minus_or_zero(frame->gpu_ns, doubt_ns),
                                     frame->account[FIPS_PART_GPU_WAIT]);
        uint64_t busy_ns = FIPS_MIN(FIPS_MAX((uint64_t)priced_ns, least_ns), frame->gpu_ns);
        gaps->stamped_ns = gaps->stamped_ns * kept_frames + (double)frame->gpu_ns;
        gaps->priced_ns = gaps->priced_ns * kept_frames + (double)busy_ns;
        is_starved = gaps->priced_ns < starved_load * gaps->stamped_ns;
        if (is_measured || is_starved)
            frame->gpu_ns = busy_ns;
    }
    unsigned left = atomic_load_explicit(&gaps->wary_frames, memory_order_relaxed);
    atomic_store_explicit(&gaps->wary_frames,
                          is_doubtful || (is_starved && doubt_ns) ? WARY_FRAMES : left - (left > 0),
                          memory_order_relaxed);
}
