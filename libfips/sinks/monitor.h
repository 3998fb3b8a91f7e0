/* The sink behind --monitor: CPU and GPU usage, a period at a time (docs/reference/monitor.md). */
#pragma once

#include "analysis/totals.h"
#include "recorder/recorder.h"
#include "sinks/monitor_output.h"

struct fips_cpu_times {
    uint64_t at_ns;
    double user_s, system_s;
};

struct fips_frame_start {
    uint64_t number, ns;
};

/* Set the first four members, and zero the rest. The capture's sink must come before this one. */
struct fips_monitor {
    const struct fips_settings *settings;
    const struct fips_recorder *recorder;
    const struct fips_catalog *catalog;
    struct fips_monitor_output output;

    struct fips_periods *periods; /* NULL unless monitoring */
    struct fips_totals *totals;   /* of the oldest period that is not complete */
    uint64_t totals_end_ns;

    struct fips_frame_start latest;
    struct fips_cpu_times cpu_at_start, cpu_lately;
    uint64_t frames; /* begun in the open period */
    bool has_frames;
    bool is_held; /* it was due when the latest frame began, but the program may be loading */
};

extern const struct fips_sink_calls fips_monitor_sink;

/* Once the recorder has started. Warns on failure. */
void fips_monitor_start(struct fips_monitor *monitor);
