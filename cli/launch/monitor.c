#include "launch/monitor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "launch/thread.h"
#include "system/nvml.h"
#include "system/usage_format.h"

struct fips_nvml_library fips_nvml_library;

struct monitor {
    const struct session *session;
    const struct fips_settings *settings;
    struct outputs outputs;
    pthread_t thread;
    atomic_bool stopping;
    struct fips_usage_writer *writers[FIPS_SESSION_SLOTS];
};

static void check_write(int error, struct fips_channel *channel, const char *path)
{
    if (!error)
        return;
    complain("warning: cannot write %s: %s; it gets no more usage", path, strerror(error));
    channel->fd = -1;
}

static void write_record(struct monitor *monitor, const struct fips_usage_line *line)
{
    struct fips_text text = {0};
    fips_text_format(&text, "{\"type\":\"usage\",\"stream\":%" PRIu32, line->stream);
    fips_usage_add_members(&text, line);
    fips_text_add(&text, "}\n");
    struct fips_channel *capture = &monitor->outputs.capture;
    check_write(fips_channel_write(capture, &text), capture, monitor->settings->output);
    fips_text_free(&text);
}

static void write_line(void *data, const struct fips_usage_line *line)
{
    struct monitor *monitor = data;
    struct fips_channel *file = &monitor->outputs.monitor;
    if (monitor->outputs.capture.fd >= 0)
        write_record(monitor, line);
    if (file->fd >= 0)
        check_write(fips_usage_file_write(file, line), file, monitor->settings->monitor);
}

static struct fips_usage_writer *create_writer(struct monitor *monitor, uint32_t slot)
{
    void *periods = mmap(NULL, sizeof(struct fips_periods), PROT_READ | PROT_WRITE, MAP_SHARED,
                         monitor->session->fd, fips_session_periods_offset(slot));
    struct fips_usage_writer *writer = periods == MAP_FAILED ? NULL : calloc(1, sizeof *writer);
    if (writer) {
        writer->periods = periods;
        writer->write = write_line;
        writer->data = monitor;
    }
    return writer;
}

static void serve_all(struct monitor *monitor, bool is_last)
{
    uint32_t taken = monitor->session->header->slots_taken;
    for (uint32_t slot = 0; slot < FIPS_MIN(taken, FIPS_SESSION_SLOTS); slot++) {
        if (!monitor->writers[slot])
            monitor->writers[slot] = create_writer(monitor, slot);
        if (monitor->writers[slot])
            fips_usage_writer_serve(monitor->writers[slot], is_last);
    }
}

static void *serve(void *data)
{
    struct monitor *monitor = data;
    struct fips_session *header = monitor->session->header;
    for (uint32_t seen = header->wakeups; !monitor->stopping; seen = header->wakeups) {
        serve_all(monitor, false);
        fips_session_wait(header, seen);
    }
    return NULL;
}

struct monitor *monitor_start(const struct session *session, const struct fips_settings *settings,
                              const struct outputs *outputs)
{
    if (!*settings->monitor || !session->header)
        return NULL;
    struct monitor *monitor = must(calloc(1, sizeof *monitor));
    monitor->session = session;
    monitor->settings = settings;
    monitor->outputs = *outputs;
    if (!thread_start(&monitor->thread, serve, monitor)) {
        free(monitor);
        return NULL;
    }
    session->header->monitor_key = fips_session_monitor_key(settings);
    return monitor;
}

void monitor_stop(struct monitor *monitor)
{
    if (!monitor)
        return;
    monitor->stopping = true;
    fips_session_wake(monitor->session->header);
    pthread_join(monitor->thread, NULL);
    serve_all(monitor, true);
    for (size_t slot = 0; slot < FIPS_SESSION_SLOTS; slot++) {
        struct fips_usage_writer *writer = monitor->writers[slot];
        if (!writer)
            continue;
        fips_usage_reader_close(writer->reader);
        munmap(writer->periods, sizeof *writer->periods);
        free(writer);
    }
    free(monitor);
}
