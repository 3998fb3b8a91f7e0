#include "sinks/monitor_output.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "runtime/messages.h"
#include "runtime/old_file.h"
#include "runtime/run_file.h"
#include "runtime/standard_fds.h"
#include "system/nvml.h"
#include "system/usage_format.h"

/* A launcher that is behind by a multiple of this many periods may have been killed. */
enum {
    SUSPICIOUS_PERIODS = 8
};

static void give_up(struct fips_monitor_output *output, const char *why)
{
    fips_warn("cannot write %s: %s; it gets no more usage", output->path, why);
    fips_channel_close(&output->file);
}

static void write_line(void *data, const struct fips_usage_line *line)
{
    struct fips_monitor_output *output = data;
    struct fips_text *out = fips_writer_begin(output->capture, "usage");
    if (out) {
        fips_usage_add_members(out, line);
        fips_writer_end(output->capture);
        fips_writer_flush(output->capture);
    }
    if (output->file.fd < 0)
        return;
    if (!fips_run_file_keep_open(&output->file, output->path)) {
        give_up(output, "the program closed it");
        return;
    }
    int error = fips_usage_file_write(&output->file, line);
    if (error)
        give_up(output, strerror(error));
}

static void open_file(struct fips_monitor_output *output)
{
    if (fips_is_same_file(output->path, output->capture->path)) {
        give_up(output, "it is the capture");
        return;
    }
    bool in_use;
    const char *why =
        fips_usage_file_open(&output->file, output->path, output->launcher->run, &in_use);
    if (why)
        give_up(output, why);
    else if (in_use)
        fips_warn("another run is writing %s; adding to it", output->path);
}

static void take_over(struct fips_monitor_output *output)
{
    output->writer = fips_pages_create(sizeof *output->writer);
    if (!output->writer) {
        FIPS_WARN_ONCE("out of memory; usage is not monitored");
        return;
    }
    output->writer->periods = output->periods;
    output->writer->own_pid = (uint32_t)getpid();
    output->writer->write = write_line;
    output->writer->data = output;
    open_file(output);
}

struct fips_periods *fips_monitor_output_open(struct fips_monitor_output *output)
{
    output->file.fd = -1;
    output->periods = output->launcher->periods;
    if (!output->periods && (output->periods = fips_pages_create(sizeof *output->periods)))
        take_over(output);
    return output->periods;
}

static void serve(struct fips_monitor_output *output, bool is_last)
{
    /* A thread cancelled in read() would take the recorder's lock with it. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    uint32_t behind = output->periods->completed - output->periods->written;
    bool may_be_dead = behind && (is_last || behind % SUSPICIOUS_PERIODS == 0);
    if (!output->writer && (!fips_launcher_will_report(output->launcher) ||
                            (may_be_dead && !fips_launcher_is_alive(output->launcher))))
        take_over(output);
    if (output->writer) {
        unsigned reserved = fips_standard_fds_reserve();
        fips_usage_writer_serve(output->writer, is_last);
        fips_standard_fds_release(reserved);
    } else {
        fips_session_wake(output->launcher->session);
    }
    pthread_setcancelstate(cancel_state, NULL);
}

void fips_monitor_output_update(struct fips_monitor_output *output)
{
    serve(output, false);
}

void fips_monitor_output_close(struct fips_monitor_output *output)
{
    fips_nvml_library.is_exiting = true;
    serve(output, true);
    fips_channel_close(&output->file);
}
