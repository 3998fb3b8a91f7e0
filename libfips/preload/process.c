#include "preload/process.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "gl/intercept/current.h"
#include "gl/measure/hw_counters/selection.h"
#include "gl/state/scopes/sites.h"
#include "preload/environment.h"
#include "preload/sinks.h"
#include "recorder/names.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"
#include "system/usage_reader.h"

struct fips_settings fips_settings;
struct fips_run *fips_run;
struct fips_recorder *fips_the_recorder;
struct fips_hw_counter_selection fips_hw_counter_selection;
_Atomic uint32_t fips_epoch = FIPS_EPOCH_NONZERO;
uint64_t fips_clock_cost_ns;

static pthread_once_t loaded = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fips_environment environment;
static _Atomic pid_t started_pid;

/* The child starts afresh if it makes a context of its own. Other threads may have been anywhere at
 * the fork, so what it inherited is dropped unread. */
static void forked(void)
{
    pthread_mutex_init(&lock, NULL);
    started_pid = 0;
    fips_run = NULL;
    fips_current_forget();
    fips_registry_forget();
    fips_epoch = (fips_epoch + FIPS_EPOCH_STEP) | FIPS_EPOCH_NONZERO;
    fips_sinks_forget(&fips_process_sinks);
    fips_channel_close(&fips_stderr.kept);
}

static void load(void)
{
    fips_symbols_note_startup();
    fips_messages_init();
    fips_environment_read(&environment, &fips_settings);
    fips_hw_counter_selection_init(&fips_hw_counter_selection, fips_settings.counters);
    pthread_atfork(NULL, NULL, forked);
}

/* Another library's constructor may reach fips_process_start before this runs. */
__attribute__((constructor)) static void on_load(void)
{
    int saved_errno = errno;
    pthread_once(&loaded, load);
    errno = saved_errno;
}

static uint64_t measure_clock_cost(void)
{
    enum {
        ROUNDS = 4,
        READINGS = 16
    };
    uint64_t least_ns = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = fips_now_ns(), end_ns = start_ns;
        for (int i = 0; i < READINGS; i++)
            end_ns = fips_now_ns();
        least_ns = FIPS_MIN(least_ns, (end_ns - start_ns) / READINGS);
    }
    return least_ns;
}

/* Opens everything now, in case the program enters a sandbox later. */
static void start(const char *renderer)
{
    started_pid = getpid();
    fips_messages_start();
    fips_messages_print(&environment.complaints);
    fips_text_free(&environment.complaints);
    fips_clock_cost_ns = measure_clock_cost();

    fips_process_sinks = (struct fips_process_sinks){
        .launcher = {.path = environment.session, .run = environment.run}};
    struct fips_run *run = fips_launcher_attach(&fips_process_sinks.launcher, &fips_settings);
    if (!run)
        run = fips_pages_create(sizeof *run);
    fips_the_recorder =
        run ? fips_recorder_create(&(struct fips_recorder_setup){
                  &fips_settings, &run->catalog, &fips_epoch, fips_now_ns, fips_clock_cost_ns})
            : NULL;
    if (!fips_the_recorder) {
        fips_warn("out of memory; this process is not measured");
        return;
    }
    struct fips_catalog *catalog = &run->catalog;
    catalog->pid = (uint32_t)started_pid;
    catalog->command =
        fips_catalog_add_string(catalog, program_invocation_short_name, FIPS_MAX_LABEL_BYTES);
    catalog->renderer = fips_catalog_add_string(catalog, renderer, FIPS_MAX_LABEL_BYTES);
    fips_run = run;
    fips_sinks_start(&fips_process_sinks, fips_the_recorder, run, &fips_hw_counter_selection);
}

bool fips_process_start(const char *renderer)
{
    pthread_once(&loaded, load);
    fips_sites_prepare();
    if (*fips_settings.monitor && !*environment.session)
        fips_usage_reader_prepare(renderer);
    pthread_mutex_lock(&lock);
    if (!started_pid)
        start(renderer);
    bool running = fips_run;
    pthread_mutex_unlock(&lock);
    return running;
}

/* No GL calls here: the driver may be gone. Wrappers go on forwarding afterwards. */
__attribute__((destructor)) static void on_unload(void)
{
    /* exit() may come from a raw clone, which the fork handler has not seen. */
    if (!fips_run || started_pid != getpid())
        return;
    fips_current_hand_over();
    fips_recorder_stop(fips_the_recorder);
}
