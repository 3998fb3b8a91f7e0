#include "sinks/control/watchers.h"

#include <poll.h>
#include <string.h>

#include "preload/process.h"
#include "sinks/capture.h"
#include "sinks/writer.h"

enum {
    REPLAY_BYTES = 128 << 10, /* in one turn, so that a large catalog makes no hitch */
    BEHIND_BYTES = 1 << 20,   /* past this, a watcher misses what it can do without */
    HOPELESS_BYTES = 8 << 20  /* and past this it is dropped */
};

struct watcher {
    struct fips_connection connection;
    uint32_t replayed_names, replayed_rows, replayed_rates;
    bool has_catalog;
    const char *state; /* the last that it was told */
};

static struct watcher watchers[FIPS_MAX_WATCHERS];

static bool is_among(const char *type, const char *const *types)
{
    return fips_word_find(types, type) >= 0;
}

static bool watcher_wants(const struct watcher *watcher, const char *type)
{
    static const char *const bulky[] = {"source", "thumbnail", NULL};
    static const char *const dispensable[] = {"frame", "usage", "mark", NULL};
    static const char *const need_catalog[] = {"frame", "row", NULL};
    size_t unsent = watcher->connection.unsent.length;
    return watcher->connection.is_open && !is_among(type, bulky) && unsent < HOPELESS_BYTES &&
           (unsent < BEHIND_BYTES || !is_among(type, dispensable)) &&
           (watcher->has_catalog || !is_among(type, need_catalog));
}

static bool wants(const char *type)
{
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++)
        if (watcher_wants(watcher, type))
            return true;
    return false;
}

static void take(const char *type, const char *record, size_t length)
{
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++)
        if (watcher_wants(watcher, type))
            fips_text_bytes(&watcher->connection.unsent, record, length);
}

static const struct fips_tap tap = {wants, take};

unsigned fips_watchers_count(void)
{
    unsigned count = 0;
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++)
        count += watcher->connection.is_open;
    return count;
}

void fips_watchers_adopt(struct fips_connection *connection)
{
    struct watcher *watcher = watchers;
    while (watcher->connection.is_open)
        watcher++;
    *watcher = (struct watcher){.connection = *connection};
    *connection = (struct fips_connection){0};

    struct fips_text *unsent = &watcher->connection.unsent;
    fips_text_format(unsent, "{\"type\":\"capture\",\"version\":%d}\n", FIPS_CAPTURE_VERSION);
    fips_writer_divert(unsent);
    fips_capture_start(&fips_run->catalog);
    fips_writer_divert(NULL);
    fips_writer_tap(&tap);
}

static uint64_t picoseconds_per_call(struct fips_rate rate)
{
    return rate.calls > 0 ? fips_whole_ns(1000 * rate.ns / rate.calls) : 0;
}

/* The next timed frame may be many seconds off. Until then, a watcher can price calls by these. */
static void write_rate(uint32_t row)
{
    const struct fips_estimate *estimate = &fips_run->totals.rows[row];
    uint64_t gpu_ps = picoseconds_per_call(fips_estimate_result(estimate).rate);
    if (!gpu_ps || !fips_write_begin("rate"))
        return;
    fips_write_integer("row", row);
    fips_write_integer("gpu_ps", gpu_ps);
    fips_write_integer("cpu_ps", picoseconds_per_call(estimate->cpu_rate));
    fips_write_end();
}

static void replay_catalog(struct watcher *watcher)
{
    const struct fips_catalog *catalog = &fips_run->catalog;
    const struct fips_text *unsent = &watcher->connection.unsent;
    while (!watcher->has_catalog && unsent->length < REPLAY_BYTES) {
        if (watcher->replayed_names < catalog->last_name)
            fips_capture_name(catalog, ++watcher->replayed_names);
        else if (watcher->replayed_rows < catalog->last_row)
            fips_capture_row(catalog, ++watcher->replayed_rows);
        else if (watcher->replayed_rates < catalog->last_row)
            write_rate(++watcher->replayed_rates);
        else
            watcher->has_catalog = true;
    }
}

static void tell_state(struct watcher *watcher, const char *state)
{
    if ((watcher->state && strcmp(watcher->state, state) == 0) || !fips_write_begin("state"))
        return;
    watcher->state = state;
    fips_write_string("state", state);
    fips_write_end();
}

/* Sending shows this too, but a paused run has nothing to send. */
static bool has_hung_up(const struct watcher *watcher)
{
    struct pollfd status = {.fd = watcher->connection.channel.fd};
    return !watcher->connection.unsent.length && poll(&status, 1, 0) > 0;
}

void fips_watchers_feed(const char *state)
{
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++) {
        struct fips_connection *connection = &watcher->connection;
        if (!connection->is_open)
            continue;
        fips_writer_divert(&connection->unsent);
        tell_state(watcher, state);
        replay_catalog(watcher);
        fips_writer_divert(NULL);
        if (connection->unsent.length >= HOPELESS_BYTES || has_hung_up(watcher))
            fips_connection_close(connection);
        fips_connection_send(connection);
    }
    fips_writer_tap(fips_watchers_count() ? &tap : NULL);
}

void fips_watchers_stop(void)
{
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++) {
        fips_connection_send(&watcher->connection);
        fips_connection_close(&watcher->connection);
    }
    fips_writer_tap(NULL);
}

void fips_watchers_forget(void)
{
    for (struct watcher *watcher = watchers; watcher < watchers + FIPS_MAX_WATCHERS; watcher++)
        fips_connection_forget(&watcher->connection);
    fips_writer_tap(NULL);
    fips_writer_divert(NULL);
}
