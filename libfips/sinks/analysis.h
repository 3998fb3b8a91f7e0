/*
 * The analysis inside the process: descriptions of shaders, live tables and the final report.
 *
 * The launcher does all that if it can. This sink is active only where there is no launcher, or no
 * longer, or where experiments have to know the current scene.
 */
#pragma once

#include "analysis/names/descriptions.h"
#include "analysis/run.h"
#include "sinks/capture.h"
#include "sinks/launcher.h"

/* Set the first five members, and zero the rest. */
struct fips_own_analysis {
    const struct fips_settings *settings;
    struct fips_run *run; /* whose catalog is the recorder's */
    const struct fips_launcher *launcher;
    struct fips_capture *capture;
    bool is_active;

    /* These two are made when first needed. */
    struct fips_descriptions *descriptions;
    struct fips_live_table *live; /* since the last table */
    uint64_t launcher_checked_ns;
};

extern const struct fips_sink_calls fips_own_analysis_sink;
