#include "preload/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "gl/intercept/current.h"
#include "gl/state/scopes/sites.h"
#include "recorder/names.h"
#include "records/renderers.h"
#include "runtime/messages.h"
#include "runtime/standard_fds.h"
#include "system/files.h"
#include "system/usage_reader.h"

static pthread_once_t load_once = PTHREAD_ONCE_INIT;

/* The child starts afresh if it makes a context of its own. Other threads may have been anywhere at
 * the fork, so what it inherited is dropped unread. */
static void forked(void)
{
    fips_heap_forget(&fips_heap);
    pthread_mutex_init(&fips_library.lock, NULL);
    fips_library.started_pid = 0;
    fips_process.recorder = NULL;
    fips_thread.breadcrumb = NULL;
    fips_current_forget();
    fips_thread.clock = (struct fips_thread_clock){0};
    fips_process.render_threads.count = 0;
    memset(&fips_process.driver_births, 0, sizeof fips_process.driver_births);
    fips_epoch = (fips_epoch + FIPS_EPOCH_STEP) | FIPS_EPOCH_NONZERO;
    fips_channel_close(&fips_process.sandbox.status);
    fips_sinks_forget(&fips_library.sinks);
    fips_messages_forget();
}

static void load(void)
{
    fips_symbols_note_startup();
    fips_messages_init();
    fips_environment_read(&fips_library.environment, &fips_library.settings);
    fips_hw_counter_selection_init(&fips_process.hw_counters, fips_library.settings.counters);
    pthread_atfork(NULL, NULL, forked);
}

/* Another library's constructor may reach fips_process_start before this runs. */
__attribute__((constructor)) static void on_load(void)
{
    int saved_errno = errno;
    pthread_once(&load_once, load);
    errno = saved_errno;
}

static uint64_t measure_clock_cost(clockid_t clock)
{
    enum {
        ROUNDS = 4,
        READINGS = 16
    };
    uint64_t least_ns = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = fips_now_ns();
        for (int i = 0; i < READINGS; i++)
            fips_clock_ns(clock);
        uint64_t end_ns = fips_now_ns();
        least_ns = FIPS_MIN(least_ns, (end_ns - start_ns) / READINGS);
    }
    return least_ns;
}

static __attribute__((noinline)) void do_nothing(void)
{
    __asm__ volatile("");
}

static double measure_call_cost(void)
{
    enum {
        ROUNDS = 4,
        CALLS = 1024
    };
    void (*volatile call)(void) = do_nothing;
    uint64_t least_ns = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = fips_now_ns();
        for (int i = 0; i < CALLS; i++)
            call();
        uint64_t end_ns = fips_now_ns();
        least_ns = FIPS_MIN(least_ns, end_ns - start_ns);
    }
    return (double)least_ns / CALLS;
}

/* Wine's loader starts under its own name, and then rewrites its arguments to the Windows
 * program's. */
static uint32_t add_command(struct fips_catalog *catalog)
{
    char first_argument[PATH_MAX];
    const char *name = program_invocation_short_name;
    if (fips_file_read(&(struct fips_path){"/proc/self/cmdline"}, first_argument,
                       sizeof first_argument) &&
        strcasestr(first_argument, ".exe")) {
        name = first_argument + strlen(first_argument);
        while (name > first_argument && !strchr("/\\", name[-1]))
            name--;
    }
    return fips_catalog_add_string(catalog, name, FIPS_MAX_LABEL_BYTES);
}

static bool is_threaded(struct fips_recorder *recorder, const char *renderer)
{
    bool has_driver_thread = fips_recorder_find_threads(recorder);
    if (!fips_renderer_has(renderer, FIPS_QUIRK_NVIDIA_DRIVER))
        return has_driver_thread;
    const char *request = getenv("__GL_THREADED_OPTIMIZATIONS");
    return request && strcmp(request, "1") == 0;
}

/* Opens everything now, in case the program enters a sandbox later. */
static void start(const char *renderer)
{
    fips_library.started_pid = getpid();
    fips_messages_start();
    fips_messages_print(&fips_library.environment.complaints);
    fips_text_free(&fips_library.environment.complaints);

    fips_library.sinks =
        (struct fips_process_sinks){.launcher = {.path = fips_library.environment.session,
                                                 .run = fips_library.environment.run,
                                                 .folder = fips_library.environment.run_folder}};
    fips_launcher_attach(&fips_library.sinks.launcher, &fips_library.settings);
    fips_sandbox_watch(&fips_process.sandbox);
    struct fips_ring *ring = fips_library.sinks.launcher.ring;
    struct fips_run *run = fips_pages_create(sizeof *run);
    struct fips_recorder *recorder =
        run ? fips_recorder_create(&(struct fips_recorder_setup){
                  &fips_library.settings, &run->catalog, &fips_epoch, fips_now_ns,
                  measure_clock_cost(CLOCK_MONOTONIC), measure_clock_cost(CLOCK_THREAD_CPUTIME_ID),
                  &fips_process.render_threads, measure_call_cost(), ring ? &ring->sightings : NULL,
                  &fips_process.driver_births, &fips_process.sandbox})
            : NULL;
    if (!recorder) {
        fips_warn("out of memory; this process is not measured");
        return;
    }
    struct fips_catalog *catalog = &run->catalog;
    catalog->pid = fips_library.sinks.launcher.pid;
    catalog->is_slice = fips_library.settings.start || fips_library.settings.end != UINT64_MAX;
    catalog->is_threaded = is_threaded(recorder, renderer);
    catalog->target_fps = fips_library.settings.target_fps;
    catalog->command = add_command(catalog);
    catalog->renderer = fips_catalog_add_string(catalog, renderer, FIPS_MAX_LABEL_BYTES);
    fips_sinks_start(&fips_library.sinks, recorder, run, &fips_process.hw_counters);
    struct fips_session *session = fips_library.sinks.launcher.session;
    fips_process.breadcrumbs = session ? &session->breadcrumbs : NULL;
    fips_process.slot = fips_library.sinks.launcher.slot;
    fips_process.schedule = &fips_library.sinks.schedule;
    fips_process.recorder = recorder;
}

static void prepare_stacks(void)
{
    fips_sites_prepare(&fips_process.site_tools);
}

bool fips_process_start(const char *renderer)
{
    pthread_once(&load_once, load);
    unsigned reserved = fips_standard_fds_reserve();
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (fips_library.settings.stacks)
        pthread_once(&once, prepare_stacks);
    if (*fips_library.settings.monitor && !*fips_library.environment.session)
        fips_usage_reader_prepare(renderer);
    pthread_mutex_lock(&fips_library.lock);
    if (!fips_library.started_pid)
        start(renderer);
    pthread_mutex_unlock(&fips_library.lock);
    fips_standard_fds_release(reserved);
    return fips_process.recorder;
}

/* No GL calls here: the driver may be gone. Wrappers go on forwarding afterwards. */
__attribute__((destructor)) static void on_unload(void)
{
    /* exit() may come from a raw clone, which the fork handler has not seen. */
    if (!fips_process.recorder || fips_library.started_pid != getpid())
        return;
    fips_current_hand_over();
    if (fips_thread.clock.long_ns)
        fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_PROGRAM);
    fips_messages_stop();
    fips_recorder_stop(fips_process.recorder,
                       fips_thread.clock.long_ns ? &fips_thread.clock : NULL);
}
