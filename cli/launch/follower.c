#include "launch/follower.h"

#include <errno.h>
#include <inttypes.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/live_table.h"
#include "base/clock.h"
#include "cli.h"
#include "launch/hangs.h"
#include "launch/sleeps.h"
#include "launch/thread.h"
#include "records/json.h"
#include "runtime/messages.h"

enum {
    STEP_BYTES = 1 << 20 /* then the other processes have their turns */
};
/* Short beside the usual second between tables, and long enough to cost nothing when idle. It
 * varies by half, or every look at a steady program would fall on the same moment of a frame. */
static const uint64_t mean_pause_ns = 50 * FIPS_MS;

struct fips_stderr fips_stderr = {.original.fd = -1, .kept.fd = -1};

struct stream {
    struct follower *follower;
    struct fips_ring_reader ring;
    FILE *file;
    struct capture capture;
    struct capture_reader *reader;
    bool has_failed;
    struct fips_totals *live; /* since its last table; NULL if it gets none from us */
};

struct follower {
    const struct session *session;
    const struct fips_settings *settings;
    struct fips_channel capture;
    pthread_t thread;
    sem_t stop;
    struct hangs hangs;
    struct stream streams[FIPS_SESSION_SLOTS];
};

static ssize_t read_ring(void *ring, char *bytes, size_t size)
{
    size_t length = fips_ring_read(ring, bytes, size);
    errno = EAGAIN;
    return length ? (ssize_t)length : -1;
}

static struct process *process_of(const struct stream *stream)
{
    return stream->capture.process_count ? stream->capture.processes[0] : NULL;
}

static void write_name(void *data, uint32_t id)
{
    const struct stream *stream = data;
    struct fips_channel *capture = &stream->follower->capture;
    const struct process *process = process_of(stream);
    if (capture->fd < 0)
        return;
    struct fips_text text = {0};
    fips_text_format(&text, "{\"type\":\"name\",\"stream\":%" PRIu64, process->stream);
    fips_write_name(&text, &process->run.catalog, id);
    fips_text_add(&text, "}\n");
    /* The process meets the same error with its own records, and reports it. */
    if (fips_channel_write(capture, &text))
        capture->fd = -1;
    fips_text_free(&text);
}

static void describe_shaders(struct stream *stream)
{
    struct process *process = process_of(stream);
    if (process && process->descriptions && process->descriptions->have_changed)
        fips_descriptions_update(process->descriptions, &process->run.catalog, write_name, stream);
}

static void add_to_live_table(void *data, struct process *process, const struct fips_frame *frame)
{
    struct stream *stream = data;
    const struct fips_settings *settings = stream->follower->settings;
    const struct fips_catalog *catalog = &process->run.catalog;
    if (!stream->live || !fips_live_table_add(stream->live, settings, catalog, frame))
        return;
    describe_shaders(stream);
    struct fips_table_style style = fips_table_style_for(settings, false, fips_stderr.has_colour);
    struct fips_text text = {0};
    if (fips_table_print(&text, &(struct fips_source){catalog, stream->live}, &style))
        fips_messages_print(&text);
    fips_text_free(&text);
    fips_totals_restart(stream->live);
}

/* Whether its process has begun to write. */
static bool open_stream(struct follower *follower, uint32_t slot)
{
    struct stream *stream = &follower->streams[slot];
    if (!stream->ring.shared) {
        void *ring = mmap(NULL, sizeof(struct fips_ring), PROT_READ | PROT_WRITE, MAP_SHARED,
                          follower->session->fd, fips_session_offset(slot));
        stream->ring.shared = ring == MAP_FAILED ? NULL : ring;
    }
    if (stream->reader || !stream->ring.shared || !stream->ring.shared->written)
        return stream->reader;
    bool is_ours = !stream->ring.shared->analyses_itself;
    stream->follower = follower;
    stream->file =
        must(fopencookie(&stream->ring, "r", (cookie_io_functions_t){.read = read_ring}));
    stream->reader =
        capture_reader_create(&stream->capture, stream->file, "the program's records",
                              &(struct capture_options){.lacks_header = true,
                                                        .describes = is_ours,
                                                        .on_new_frame = add_to_live_table,
                                                        .data = stream});
    if (is_ours && fips_has_live_tables(follower->settings))
        stream->live = must(fips_pages_create(sizeof *stream->live));
    return true;
}

/* Returns whether any has more. */
static bool read_streams(struct follower *follower)
{
    bool has_more = false;
    uint32_t taken = follower->session->header->slots_taken;
    for (uint32_t slot = 0; slot < FIPS_MIN(taken, FIPS_SESSION_SLOTS); slot++) {
        struct stream *stream = &follower->streams[slot];
        if (stream->has_failed || !open_stream(follower, slot))
            continue;
        enum capture_progress progress = capture_reader_advance(stream->reader, STEP_BYTES);
        stream->has_failed = progress == CAPTURE_FAILED;
        has_more |= progress == CAPTURE_HAS_MORE;
        describe_shaders(stream);
    }
    return has_more;
}

static void look_at_sleeps(struct follower *follower)
{
    for (struct stream *it = follower->streams; it < follower->streams + FIPS_SESSION_SLOTS; it++)
        if (process_of(it))
            sleeps_look(&it->ring.shared->sightings, process_of(it)->run.catalog.pid,
                        &follower->session->header->breadcrumbs);
}

static const struct fips_catalog *catalog_of_slot(void *follower, uint32_t slot)
{
    const struct process *process = follower_process(follower, slot);
    return process ? &process->run.catalog : NULL;
}

static void *follow(void *data)
{
    struct follower *follower = data;
    struct timespec next;
    uint64_t random = 0;
    do {
        bool has_more = read_streams(follower);
        hangs_look(&follower->hangs, &follower->session->header->breadcrumbs, catalog_of_slot,
                   follower);
        look_at_sleeps(follower);
        uint64_t pause_ns = mean_pause_ns * 3 / 4 + fips_random(&random) % (mean_pause_ns / 2),
                 next_ns = fips_now_ns() + (has_more ? 0 : pause_ns);
        next = (struct timespec){(time_t)(next_ns / FIPS_SECOND), (long)(next_ns % FIPS_SECOND)};
    } while (sem_clockwait(&follower->stop, CLOCK_MONOTONIC, &next) != 0);
    return NULL;
}

struct follower *follower_start(const struct session *session, const struct fips_settings *settings,
                                struct fips_channel capture)
{
    if (!session->header)
        return NULL;
    struct follower *follower = must(calloc(1, sizeof *follower));
    follower->session = session;
    follower->settings = settings;
    follower->capture = capture;
    session->header->analysis_key = fips_session_analysis_key(settings, &capture);
    sem_init(&follower->stop, false, 0);
    fips_messages_init();
    fips_messages_start();
    if (thread_start(&follower->thread, follow, follower))
        return follower;
    session->header->closed = true;
    free(follower);
    return NULL;
}

void follower_stop(struct follower *follower)
{
    if (!follower)
        return;
    sem_post(&follower->stop);
    pthread_join(follower->thread, NULL);
    fips_messages_stop();
    while (read_streams(follower))
        continue;
    for (struct stream *it = follower->streams; it < follower->streams + FIPS_SESSION_SLOTS; it++) {
        capture_catch_up(&it->capture, true);
        if (process_of(it) && it->ring.shared->lost_frames)
            complain("warning: fips fell behind, and this report lacks %" PRIu32
                     " frames of pid %" PRIu32 "; a capture has them all",
                     it->ring.shared->lost_frames, process_of(it)->run.catalog.pid);
    }
}

const struct process *follower_process(const struct follower *follower, uint32_t slot)
{
    return follower && slot < FIPS_SESSION_SLOTS ? process_of(&follower->streams[slot]) : NULL;
}

void follower_destroy(struct follower *follower)
{
    for (size_t slot = 0; follower && slot < FIPS_SESSION_SLOTS; slot++) {
        struct stream *stream = &follower->streams[slot];
        if (stream->reader) {
            capture_reader_destroy(stream->reader);
            capture_free(&stream->capture);
            fclose(stream->file);
        }
        fips_pages_destroy(stream->live, sizeof *stream->live);
        fips_pages_destroy(stream->ring.shared, sizeof *stream->ring.shared);
    }
    free(follower);
}
