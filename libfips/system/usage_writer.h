/* Joins a process's periods with readings taken as they end. */
#pragma once

#include "system/periods.h"
#include "system/usage_reader.h"

/* More than the frames that can await their results. */
enum {
    FIPS_USAGE_WRITER_READINGS = 128
};

struct fips_usage_line {
    uint32_t pid, stream;
    uint64_t frame, start_ns, end_ns;
    double time_s, fps;
    struct fips_usage usage;
};

/* Zero all but the first four members. */
struct fips_usage_writer {
    struct fips_periods *periods;
    void (*write)(void *data, const struct fips_usage_line *line);
    void *data;
    uint32_t
        own_pid; /* 0 in the launcher. In a container, the periods have the launcher's id for us. */

    struct fips_usage_reader *reader;
    uint32_t sampled, baselined; /* how many periods have a reading, and were checked for a gap */
    struct fips_usage readings[FIPS_USAGE_WRITER_READINGS];
};

/* Catches up. With `is_last`, periods that still await their GPU times are written without. */
void fips_usage_writer_serve(struct fips_usage_writer *writer, bool is_last);
