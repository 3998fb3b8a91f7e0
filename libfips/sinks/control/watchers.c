#include "sinks/control/watchers.h"

#include <poll.h>
#include <string.h>

#include "analysis/estimate.h"

enum {
    REPLAY_BYTES = 128 << 10, /* between two frames, so that a large catalog makes no hitch */
    BEHIND_BYTES = 1 << 20,   /* past this, a watcher misses what it can do without */
    DROP_BYTES = 8 << 20      /* and past this it is dropped */
};

static bool is_among(const char *type, const char *const *types)
{
    return fips_word_find(types, type) >= 0;
}

static bool watcher_wants(const struct fips_watcher *watcher, const char *type)
{
    static const char *const bulky[] = {"source", "thumbnail", "pass_picture", "warning", NULL};
    static const char *const dispensable[] = {"frame", "usage", "mark", "trace", NULL};
    static const char *const need_catalog[] = {"frame", "row", "trace", NULL};
    size_t unsent = watcher->connection.unsent.length;
    return watcher->connection.is_open && !is_among(type, bulky) && unsent < DROP_BYTES &&
           (unsent < BEHIND_BYTES || !is_among(type, dispensable)) &&
           (watcher->has_catalog || !is_among(type, need_catalog));
}

static bool wants(void *data, const char *type)
{
    const struct fips_watcher *all = data;
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++)
        if (watcher_wants(&all[i], type))
            return true;
    return false;
}

static void take(void *data, const char *type, const char *record, size_t length)
{
    struct fips_watcher *all = data;
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++)
        if (watcher_wants(&all[i], type))
            fips_text_bytes(&all[i].connection.unsent, record, length);
}

unsigned fips_watchers_count(const struct fips_watchers *watchers)
{
    unsigned count = 0;
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++)
        count += watchers->all[i].connection.is_open;
    return count;
}

void fips_watchers_add(struct fips_watchers *watchers, struct fips_connection *connection)
{
    struct fips_watcher *watcher = watchers->all;
    while (watcher->connection.is_open)
        watcher++;
    *watcher = (struct fips_watcher){.connection = *connection};
    *connection = (struct fips_connection){0};

    /* Its first estimates come from the totals, which a short run may not have reached. */
    if (!watchers->run->totals.sums.frames)
        fips_run_catch_up(watchers->run);

    struct fips_text *unsent = &watcher->connection.unsent;
    fips_text_format(unsent, "{\"type\":\"capture\",\"version\":%d}\n", FIPS_CAPTURE_VERSION);
    struct fips_writer *writer = &watchers->capture->writer;
    writer->redirect = unsent;
    fips_capture_begin_stream(watchers->capture);
    writer->redirect = NULL;
    writer->subscriber = (struct fips_subscriber){wants, take, watchers->all};
}

static uint64_t picoseconds_per_call(struct fips_rate rate)
{
    return rate.calls > 0 ? (uint64_t)FIPS_MIN(1000 * rate.ns / rate.calls, 0x1p62) : 0;
}

/* The next timed frame may be many seconds off. Until then, a watcher estimates a
 * row's time from this time per call. */
static void write_rate(struct fips_watchers *watchers, uint32_t row)
{
    struct fips_rate gpu, cpu;
    fips_estimate_rates(&watchers->run->totals.strata, row, &gpu, &cpu);
    uint64_t gpu_ps = picoseconds_per_call(gpu);
    struct fips_text *out = gpu_ps ? fips_writer_begin(&watchers->capture->writer, "rate") : NULL;
    if (!out)
        return;
    fips_write_integer(out, "row", row);
    fips_write_integer(out, "gpu_ps", gpu_ps);
    fips_write_integer(out, "cpu_ps", picoseconds_per_call(cpu));
    fips_writer_end(&watchers->capture->writer);
}

static void replay_catalog(struct fips_watchers *watchers, struct fips_watcher *watcher)
{
    const struct fips_catalog *catalog = &watchers->run->catalog;
    const struct fips_text *unsent = &watcher->connection.unsent;
    while (!watcher->has_catalog && unsent->length < REPLAY_BYTES) {
        if (watcher->replayed_names < catalog->last_name)
            fips_capture_sink.name(watchers->capture, ++watcher->replayed_names);
        else if (watcher->replayed_rows < catalog->last_row)
            fips_capture_sink.row(watchers->capture, ++watcher->replayed_rows);
        else if (watcher->replayed_rates < catalog->last_row)
            write_rate(watchers, ++watcher->replayed_rates);
        else
            watcher->has_catalog = true;
    }
}

static void tell_state(struct fips_writer *writer, struct fips_watcher *watcher, const char *state)
{
    if (watcher->state && strcmp(watcher->state, state) == 0)
        return;
    watcher->state = state;
    fips_write_string(fips_writer_begin(writer, "state"), "state", state);
    fips_writer_end(writer);
}

/* Sending shows this too, but a paused run has nothing to send. */
static bool has_hung_up(const struct fips_watcher *watcher)
{
    struct pollfd status = {.fd = watcher->connection.channel.fd};
    return !watcher->connection.unsent.length && poll(&status, 1, 0) > 0;
}

void fips_watchers_send(struct fips_watchers *watchers, const char *state)
{
    struct fips_writer *writer = &watchers->capture->writer;
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++) {
        struct fips_watcher *watcher = &watchers->all[i];
        struct fips_connection *connection = &watcher->connection;
        if (!connection->is_open)
            continue;
        writer->redirect = &connection->unsent;
        tell_state(writer, watcher, state);
        replay_catalog(watchers, watcher);
        writer->redirect = NULL;
        if (connection->unsent.length >= DROP_BYTES || has_hung_up(watcher))
            fips_connection_close(connection);
        fips_connection_send(connection);
    }
    if (!fips_watchers_count(watchers))
        writer->subscriber = (struct fips_subscriber){0};
}

void fips_watchers_stop(struct fips_watchers *watchers)
{
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++) {
        fips_connection_send(&watchers->all[i].connection);
        fips_connection_close(&watchers->all[i].connection);
    }
}
