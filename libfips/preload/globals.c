/* All the writable data of libfips, each described where it is declared. Wrappers and the C
 * library's callbacks get no pointer of ours, so they start from these. */
#include "gl/intercept/thread.h"
#include "gl/loader/bindings.h"
#include "gl/measure/filmstrip/helper.h"
#include "preload/process.h"
#include "runtime/messages.h"
#include "system/nvml.h"

struct fips_heap fips_heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Any module may warn, even before profiling starts. */
struct fips_stderr fips_stderr = {.original.fd = -1, .kept.fd = -1};

/* A process loads a shared library once. */
struct fips_nvml_library fips_nvml_library;
struct fips_xlib fips_xlib = {.lock = PTHREAD_MUTEX_INITIALIZER};
_Thread_local bool fips_traps_x_errors;

struct fips_loader fips_loader;
_Atomic fips_function fips_bindings[FIPS_LANES][FIPS_ENTRY_COUNT];
_Atomic fips_function fips_plain_bindings[FIPS_ENTRY_COUNT][FIPS_SHORTCUT_LANES];
_Atomic uintptr_t fips_audit_gate;
atomic_bool fips_is_layered[FIPS_ENTRY_COUNT];

_Thread_local struct fips_thread fips_thread;
_Atomic uint32_t fips_epoch = FIPS_EPOCH_NONZERO;
struct fips_process fips_process = {.start = fips_process_start,
                                    .registry.lock = PTHREAD_MUTEX_INITIALIZER};
struct fips_library fips_library = {.lock = PTHREAD_MUTEX_INITIALIZER};
