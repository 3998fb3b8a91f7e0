#include "analysis/trends.h"

#include <string.h>

#include "base/clock.h"

/* A time must rise from each of these parts of the stretch to the next, which noise does once in
 * 720 runs. Memory has no noise, but may be taken in steps a second apart. */
enum {
    TIME_PARTS = 6,
    MEMORY_PARTS = 4,
    LEAST_PART_FRAMES = 4
};
static const uint64_t first_block_ns = 25 * FIPS_MS, least_ns = 2 * FIPS_SECOND;
/* A machine that warms up, or gets busy, slows by less than this. */
static const double least_time_factor = 1.3, least_growth_ns = 200e3;
static const double least_growth_bytes = 256 << 10;

static void merge_blocks(struct fips_trend_block *sum, const struct fips_trend_block *next)
{
    struct fips_trend_block merged = *next;
    merged.frames += sum->frames;
    for (int series = 0; series < FIPS_SERIES_COUNT; series++)
        merged.sums[series] += sum->sums[series];
    *sum = merged;
}

static struct fips_trend_block *block_for(struct fips_trends *trends, uint64_t start_ns)
{
    if (!trends->block_count) {
        trends->start_ns = start_ns;
        trends->block_ns = first_block_ns;
    } else if (start_ns - trends->start_ns < trends->block_count * trends->block_ns) {
        return &trends->blocks[trends->block_count - 1];
    }
    if (trends->block_count == FIPS_TREND_BLOCKS) {
        for (size_t i = 0; i < FIPS_TREND_BLOCKS / 2; i++) {
            trends->blocks[i] = trends->blocks[2 * i];
            merge_blocks(&trends->blocks[i], &trends->blocks[2 * i + 1]);
        }
        trends->block_count /= 2;
        trends->block_ns = FIPS_MAX((start_ns - trends->start_ns) / trends->block_count, 1);
    }
    trends->blocks[trends->block_count] = (struct fips_trend_block){0};
    return &trends->blocks[trends->block_count++];
}

static void follow_rows(struct fips_trends *trends, const struct fips_catalog *catalog,
                        const struct fips_frame *frame)
{
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        if (!cell->timed_calls || !fips_row_is_gpu_work(&catalog->rows[cell->row]))
            continue;
        struct fips_row_growth *row = &trends->rows[cell->row];
        float ns = (float)cell->gpu_ns / (float)cell->timed_calls * (float)cell->calls;
        row->last_ns = row->first_ns > 0 ? (row->last_ns + ns) / 2 : ns;
        row->first_ns = row->first_ns > 0 ? FIPS_MIN(row->first_ns, ns) : ns;
        trends->last_row = FIPS_MAX(trends->last_row, cell->row);
    }
}

void fips_trends_add(struct fips_trends *trends, const struct fips_catalog *catalog,
                     const struct fips_frame *frame, bool is_unusual)
{
    if (!frame->number)
        return;
    struct fips_trend_block *block = block_for(trends, frame->start_ns);
    block->end_ns = trends->end_ns = frame->start_ns + frame->duration_ns;
    block->last_frame = frame->number;
    memcpy(block->live, frame->memory.live, sizeof block->live);
    if (is_unusual || catalog->has_guessed_accounts)
        return;
    const uint64_t *account = frame->account;
    block->frames++;
    block->sums[FIPS_SERIES_FRAME] += (double)fips_frame_bare_ns(frame);
    block->sums[FIPS_SERIES_GPU] += (double)frame->gpu_ns;
    block->sums[FIPS_SERIES_PROGRAM] += (double)account[FIPS_PART_PROGRAM];
    block->sums[FIPS_SERIES_DRIVER] += (double)account[FIPS_PART_DRIVER];
    block->sums[FIPS_SERIES_DRAWS] += (double)frame->counters.draw_calls;
    if (frame->timed)
        follow_rows(trends, catalog, frame);
}

/* Some consecutive blocks. */
struct stretch {
    const struct fips_trend_block *first, *last;
};

static double seconds_of(struct stretch stretch)
{
    return (double)fips_minus_or_zero(stretch.last->end_ns, stretch.first->end_ns) / 1e9;
}

/* The last block to end by that share of the stretch. */
static const struct fips_trend_block *block_at(struct stretch stretch, double share)
{
    const struct fips_trend_block *block = stretch.last;
    while (block > stretch.first &&
           seconds_of((struct stretch){stretch.first, block}) > share * seconds_of(stretch))
        block--;
    return block;
}

/* Whether every step has a fair share of the whole rise, and none has most of it. */
static bool rises_steadily(const double *values, size_t count)
{
    double rise = values[count - 1] - values[0];
    for (size_t i = 1; i < count; i++) {
        double step = values[i] - values[i - 1];
        if (step < rise / (double)(count - 1) / 5 || step > rise / 2)
            return false;
    }
    return rise > 0;
}

/* A cache that has filled stops growing, for longer than it ever paused before. */
static bool still_grows(struct stretch stretch, enum fips_memory_class class)
{
    const struct fips_trend_block *latest = stretch.first;
    double longest_pause = seconds_of(stretch) / FIPS_TREND_BLOCKS;
    for (const struct fips_trend_block *it = stretch.first + 1; it <= stretch.last; it++) {
        if (it->live[class] > latest->live[class]) {
            longest_pause = FIPS_MAX(longest_pause, seconds_of((struct stretch){latest, it}));
            latest = it;
        }
    }
    return seconds_of((struct stretch){latest, stretch.last}) <= 2 * longest_pause;
}

static bool find_in_memory(struct fips_trend *trend, struct stretch stretch,
                           enum fips_memory_class class)
{
    double bytes[MEMORY_PARTS + 1];
    for (int i = 0; i <= MEMORY_PARTS; i++)
        bytes[i] = (double)block_at(stretch, (double)i / MEMORY_PARTS)->live[class];
    *trend = (struct fips_trend){.is_memory = true,
                                 .class = class,
                                 .first_frame = stretch.first->last_frame,
                                 .last_frame = stretch.last->last_frame,
                                 .first = bytes[0],
                                 .last = bytes[MEMORY_PARTS],
                                 .seconds = seconds_of(stretch)};
    trend->per_second = (trend->last - trend->first) / trend->seconds;
    return trend->last - trend->first >= least_growth_bytes &&
           rises_steadily(bytes, FIPS_COUNT(bytes)) && still_grows(stretch, class);
}

static uint32_t fastest_growing_row(const struct fips_trends *trends, double least_rise_ns)
{
    uint32_t found = 0;
    for (uint32_t id = 1; id <= trends->last_row; id++) {
        double rise_ns = trends->rows[id].last_ns - trends->rows[id].first_ns;
        if (rise_ns >= least_rise_ns) {
            least_rise_ns = rise_ns;
            found = id;
        }
    }
    return found;
}

static bool find_in_time(struct fips_trend *trend, const struct fips_trends *trends,
                         struct stretch stretch, enum fips_series series)
{
    double means[FIPS_SERIES_COUNT][TIME_PARTS];
    for (int i = 0; i < TIME_PARTS; i++) {
        struct fips_trend_block sum = {0};
        for (const struct fips_trend_block *it = block_at(stretch, (double)i / TIME_PARTS) + 1,
                                           *last = block_at(stretch, (i + 1.0) / TIME_PARTS);
             it <= last; it++)
            merge_blocks(&sum, it);
        if (sum.frames < LEAST_PART_FRAMES)
            return false;
        for (int each = 0; each < FIPS_SERIES_COUNT; each++)
            means[each][i] = sum.sums[each] / sum.frames;
    }
    *trend = (struct fips_trend){.series = series,
                                 .first_frame = stretch.first->last_frame,
                                 .last_frame = stretch.last->last_frame,
                                 .first = means[series][0],
                                 .last = means[series][TIME_PARTS - 1],
                                 .seconds = seconds_of(stretch) * (TIME_PARTS - 1) / TIME_PARTS,
                                 .first_draws = means[FIPS_SERIES_DRAWS][0],
                                 .last_draws = means[FIPS_SERIES_DRAWS][TIME_PARTS - 1]};
    double rise_ns = trend->last - trend->first, most_ns = rise_ns / 2;
    trend->per_second = rise_ns / trend->seconds;
    for (int part = FIPS_SERIES_GPU; series == FIPS_SERIES_FRAME && part <= FIPS_SERIES_DRIVER;
         part++) {
        if (means[part][TIME_PARTS - 1] - means[part][0] > most_ns) {
            most_ns = means[part][TIME_PARTS - 1] - means[part][0];
            trend->part = part;
        }
    }
    /* Rows are timed seldom, so the latest time of one may be from some way back. */
    if (series == FIPS_SERIES_GPU || trend->part == FIPS_SERIES_GPU)
        trend->row = fastest_growing_row(trends, rise_ns / 4);
    return trend->last >= least_time_factor * trend->first && rise_ns >= least_growth_ns &&
           rises_steadily(means[series], TIME_PARTS);
}

/* Growth may have begun late, so the second half of the stretch is tried too. */
static void find_in_open_stretch(const struct fips_trends *trends, struct fips_trend_list *list)
{
    list->count = 0;
    if (!trends->block_count)
        return;
    struct stretch whole = {trends->blocks, &trends->blocks[trends->block_count - 1]};
    struct stretch tries[] = {whole, {block_at(whole, 0.5), whole.last}};
    size_t try_count = 0;
    while (try_count < FIPS_COUNT(tries) && seconds_of(tries[try_count]) >= (double)least_ns / 1e9)
        try_count++;
    for (enum fips_series series = 0; series <= FIPS_SERIES_DRIVER; series++) {
        bool grows = false;
        /* The program's and the driver's parts are told only if nothing larger grows. */
        for (size_t i = 0; i < try_count && !grows && (series <= FIPS_SERIES_GPU || !list->count);
             i++)
            grows = find_in_time(&list->all[list->count], trends, tries[i], series);
        list->count += grows;
    }
    for (enum fips_memory_class class = 0; class < FIPS_MEMORY_TOTAL; class ++) {
        bool grows = false;
        for (size_t i = 0; i < try_count && !grows; i++)
            grows = find_in_memory(&list->all[list->count], tries[i], class);
        list->count += grows;
    }
}

void fips_trends_find(const struct fips_trends *trends, struct fips_trend_list *list)
{
    if (trends->block_count && trends->end_ns - trends->start_ns > trends->longest_ns)
        find_in_open_stretch(trends, list);
    else
        *list = trends->longest;
}

void fips_trends_begin_again(struct fips_trends *trends)
{
    struct fips_trend_list list;
    fips_trends_find(trends, &list);
    trends->longest = list;
    if (trends->block_count)
        trends->longest_ns = FIPS_MAX(trends->longest_ns, trends->end_ns - trends->start_ns);
    memset(trends->rows, 0, (trends->last_row + 1) * sizeof *trends->rows);
    trends->block_count = trends->last_row = 0;
}

void fips_trends_clear(struct fips_trends *trends)
{
    if (trends->block_count)
        fips_trends_begin_again(trends);
    trends->longest.count = trends->longest_ns = 0;
}
