/* What all the contexts of the process share. */
#pragma once

#include "gl/intercept/registry.h"
#include "gl/measure/hw_counters/selection.h"
#include "gl/state/scopes/sites.h"
#include "sinks/experiments/schedule.h"
#include "system/breadcrumbs.h"

struct fips_process {
    /* Called for each new context. Starts profiling if need be; false if that is impossible. */
    bool (*start)(const char *renderer);
    struct fips_recorder *_Atomic recorder; /* set by that */
    struct fips_schedule *schedule;         /* likewise */
    struct fips_site_tools site_tools;      /* likewise, with --stacks */
    struct fips_breadcrumbs *breadcrumbs;   /* likewise, under a launcher */
    uint32_t slot;                          /* ours, in its memory */

    struct fips_registry registry;
    struct fips_hw_counter_selection hw_counters;
    struct fips_render_threads render_threads;
    struct fips_driver_births driver_births;
    struct fips_sandbox sandbox;
    _Atomic uint32_t contexts_made;

    pthread_key_t exit_key; /* its destructor tells when a thread ends */
    bool has_exit_key;
    atomic_bool
        forked_with_context; /* the parent's context looks current, and must be left alone */
};

extern __attribute__((visibility("hidden"))) struct fips_process fips_process;
