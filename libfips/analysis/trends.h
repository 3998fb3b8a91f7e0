/*
 * What grows steadily: frame time, GPU time or requested memory.
 *
 * Frames are summed into blocks of equal time, which merge in pairs as the run goes on. The blocks
 * begin again where the program starts to draw other things, since a second level that costs more
 * than the first is no trend. The longest such stretch is the one reported. Valid when zeroed.
 */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

enum {
    FIPS_TREND_BLOCKS = 64,
    FIPS_MOST_TRENDS = 2 + FIPS_MEMORY_TOTAL
};

/* What a block sums over its usual frames. */
enum fips_series {
    FIPS_SERIES_FRAME,
    FIPS_SERIES_GPU,
    FIPS_SERIES_PROGRAM,
    FIPS_SERIES_DRIVER,
    FIPS_SERIES_DRAWS,
    FIPS_SERIES_COUNT
};

struct fips_trend {
    bool is_memory;
    enum fips_memory_class class;
    /* The frame or the GPU. In a paced program, it is the program's or the driver's part. */
    enum fips_series series;
    double per_second, first, last; /* in nanoseconds a frame, or bytes */
    double seconds;
    uint64_t first_frame, last_frame;
    enum fips_series part; /* that explains most of a frame's growth; else the frame */
    uint32_t row;          /* that explains most of the GPU's; else 0 */
    double first_draws, last_draws;
};

struct fips_trend_list {
    size_t count;
    struct fips_trend all[FIPS_MOST_TRENDS];
};

struct fips_trends {
    struct fips_trend_list longest; /* of the stretches that have ended */
    uint64_t longest_ns;
    uint64_t start_ns, end_ns, block_ns;
    size_t block_count;
    uint32_t last_row;
    struct fips_trend_block {
        double frames, sums[FIPS_SERIES_COUNT];
        uint64_t last_frame, end_ns, live[FIPS_MEMORY_TOTAL];
    } blocks[FIPS_TREND_BLOCKS];
    /* Each row's GPU time in a frame, when it was first timed and lately. */
    struct fips_row_growth {
        float first_ns, last_ns;
    } rows[FIPS_MAX_ROWS];
};

/* An unusual frame, such as a hitch, counts only towards memory. */
void fips_trends_add(struct fips_trends *trends, const struct fips_catalog *catalog,
                     const struct fips_frame *frame, bool is_unusual);
void fips_trends_begin_again(struct fips_trends *trends);
void fips_trends_clear(struct fips_trends *trends);

void fips_trends_find(const struct fips_trends *trends, struct fips_trend_list *list);
