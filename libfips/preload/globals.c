/* The library's writable globals. */
#include "preload/sinks.h"
#include "runtime/messages.h"
#include "system/nvml.h"

/* Any module may warn, even before profiling starts. */
struct fips_stderr fips_stderr = {.original.fd = -1, .kept.fd = -1};

/* A process loads a shared library once. */
struct fips_nvml_library fips_nvml_library;

/* The fork handler, which has no argument, must find their descriptors. */
struct fips_process_sinks fips_process_sinks;
