/* The life of libfips in a process: loaded, started by the first context, forked, exiting. */
#pragma once

#include "base/heap.h"
#include "gl/intercept/process.h"
#include "preload/environment.h"
#include "preload/sinks.h"

/* What the layers below know nothing of. */
extern __attribute__((visibility("hidden"))) struct fips_library {
    struct fips_settings settings; /* these two are read at load */
    struct fips_environment environment;
    pthread_mutex_t lock; /* guards starting */
    _Atomic pid_t started_pid;
    struct fips_process_sinks sinks;
} fips_library;

/* Behind the library's malloc: see allocator.c. */
extern __attribute__((visibility("hidden"))) struct fips_heap fips_heap;

/* For the member `start` of struct fips_process. */
bool fips_process_start(const char *renderer);
