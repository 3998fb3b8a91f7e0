#include "sinks/monitor_output.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include "preload/environment.h"
#include "preload/process.h"
#include "runtime/messages.h"
#include "runtime/run_file.h"
#include "sinks/launcher.h"
#include "sinks/writer.h"
#include "system/usage_format.h"

/* A launcher that is behind by a multiple of this many periods may have been killed. */
enum {
    SUSPICIOUS_PERIODS = 8
};

static struct fips_periods *periods;
static struct fips_usage_writer *writer; /* NULL while the launcher does the work */
static struct fips_channel file = {.fd = -1};

static void give_up(const char *why)
{
    fips_warn("cannot write %s: %s; it gets no more usage", fips_settings.monitor, why);
    fips_channel_close(&file);
}

static void write_line(void *unused, const struct fips_usage_line *line)
{
    if (fips_write_begin("usage")) {
        fips_usage_add_members(&fips_written, line);
        fips_write_end();
        fips_writer_flush();
    }
    if (file.fd < 0)
        return;
    if (!fips_channel_is_ours(&file) && !fips_capture_file_reopen(&file, fips_settings.monitor)) {
        give_up("the program closed it");
        return;
    }
    int error = fips_usage_file_write(&file, line);
    if (error)
        give_up(strerror(error));
}

static bool is_the_capture(const char *path)
{
    struct stat ours, capture;
    return stat(path, &ours) == 0 && stat(fips_settings.output, &capture) == 0 &&
           S_ISREG(ours.st_mode) && ours.st_dev == capture.st_dev && ours.st_ino == capture.st_ino;
}

static void open_file(const char *path)
{
    if (is_the_capture(path)) {
        give_up("it is the capture");
        return;
    }
    bool in_use;
    int error = fips_usage_file_open(&file, path, fips_environment_run(), &in_use);
    if (error)
        give_up(strerror(error));
    else if (in_use)
        fips_warn("another run is writing %s; adding to it", path);
}

static void take_over(void)
{
    writer = fips_pages_create(sizeof *writer);
    if (!writer) {
        FIPS_WARN_ONCE("out of memory; usage is not monitored");
        return;
    }
    writer->periods = periods;
    writer->write = write_line;
    open_file(fips_settings.monitor);
}

struct fips_periods *fips_monitor_output_open(void)
{
    if ((periods = fips_launcher_periods()))
        return periods;
    if ((periods = fips_pages_create(sizeof *periods)))
        take_over();
    else
        fips_warn("out of memory; usage is not monitored");
    return periods;
}

static void serve(bool is_last)
{
    /* A thread cancelled in read() would take the process lock with it. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    uint32_t behind = periods->completed - periods->written;
    bool doubts = behind && (is_last || behind % SUSPICIOUS_PERIODS == 0);
    if (!writer && (!fips_launcher_will_report() || (doubts && !fips_launcher_is_alive())))
        take_over();
    if (writer)
        fips_usage_writer_serve(writer, is_last);
    else
        fips_launcher_wake();
    pthread_setcancelstate(cancel_state, NULL);
}

void fips_monitor_output_announce(void)
{
    serve(false);
}

void fips_monitor_output_close(void)
{
    fips_usage_reader_before_exit();
    serve(true);
    fips_monitor_output_forget();
}

void fips_monitor_output_forget(void)
{
    fips_channel_close(&file);
    writer = NULL;
    periods = NULL;
}
