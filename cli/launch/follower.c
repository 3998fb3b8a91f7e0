#include "launch/follower.h"

#include <errno.h>
#include <inttypes.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/live_table.h"
#include "base/clock.h"
#include "cli.h"
#include "launch/hangs.h"
#include "launch/sleeps.h"
#include "launch/thread.h"
#include "records/json.h"
#include "runtime/messages.h"
#include "sampling/sampler.h"

enum {
    STEP_BYTES = 1 << 20, /* then the other processes have their turns */
    LONG_WAIT_MS = 35,    /* more than a frame of a program that is paced to 30 fps */
    LOOKS_AT_ONE_WAIT = 3
};
/* Short beside the usual second between tables, and long enough to cost nothing when idle. It
 * varies by half, or every look at a steady program would fall on the same moment of a frame. */
static const uint64_t mean_pause_ns = 50 * FIPS_MS;
/* Frames wait for their samples, but a record for each few would be mostly its own keys. */
static const uint64_t batch_ns = 75 * FIPS_MS;

struct fips_stderr fips_stderr = {.original.fd = -1, .kept.fd = -1};

struct stream {
    struct follower *follower;
    struct fips_ring_reader ring;
    FILE *file;
    struct capture capture;
    struct capture_reader *reader;
    bool has_failed;
    struct fips_live_table *live; /* NULL if it gets none from us */
    struct profile profile;
    bool was_recording; /* at the last reading of the samples */
    uint32_t waited_ms,
        waits; /* the end of the frame before its last long wait, and our looks at that */
};

struct follower {
    const struct session *session;
    const struct fips_settings *settings;
    struct fips_channel capture;
    pthread_t thread;
    sem_t stop;
    struct hangs hangs;
    struct sampler *sampler; /* may be NULL */
    uint64_t batched_ns;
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
    struct fips_text text = {0};
    fips_live_table_print(stream->live, settings, catalog, fips_terminal_of(STDERR_FILENO), &text);
    fips_messages_print(&text);
    fips_text_free(&text);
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

static struct sampled sampled_of(struct stream *stream)
{
    const struct process *process = process_of(stream);
    if (!process || process->run.catalog.sampling != FIPS_SAMPLING_ON ||
        !(stream->was_recording || stream->ring.shared->sightings.is_recording))
        return (struct sampled){0};
    stream->profile.stream = process->stream;
    return (struct sampled){&stream->profile, &process->run.catalog};
}

/* After an exec, a process has a later stream. */
static struct sampled find_sampled(void *data, uint32_t pid)
{
    struct follower *follower = data;
    uint32_t taken = follower->session->header->slots_taken;
    for (uint32_t slot = FIPS_MIN(taken, FIPS_SESSION_SLOTS); slot-- > 0;)
        if (process_of(&follower->streams[slot]) &&
            process_of(&follower->streams[slot])->run.catalog.pid == pid)
            return sampled_of(&follower->streams[slot]);
    return (struct sampled){0};
}

/* The live analysis reads the very records that the capture gets. Those are not put into a pipe,
 * where they could land in the middle of a long line of the process's. */
static void add_records(struct stream *stream, const struct fips_text *records, bool are_kept)
{
    struct fips_channel *capture = &stream->follower->capture;
    if (are_kept && capture->fd >= 0 && !capture->has_reader &&
        fips_channel_write(capture, records))
        capture->fd = -1;
    for (const char *line = fips_text_string(records), *end; (end = strchr(line, '\n'));
         line = end + 1)
        capture_reader_feed(stream->reader, line, (size_t)(end - line));
}

static void pass_on_samples(struct stream *stream, uint64_t until_ns)
{
    struct follower *follower = stream->follower;
    stream->profile.stream = process_of(stream)->stream;
    bool is_kept =
        profile_close_batch(&stream->profile, sampler_period_ns(follower->sampler), until_ns);
    add_records(stream, &stream->profile.records, is_kept);
    fips_text_clear(&stream->profile.records);
}

static void read_samples(struct follower *follower, bool is_last)
{
    uint64_t until_ns = fips_now_ns();
    struct stream *end = follower->streams + FIPS_SESSION_SLOTS;
    sampler_read(follower->sampler, find_sampled, follower);
    bool is_due = is_last || until_ns - follower->batched_ns >= batch_ns;
    follower->batched_ns = is_due ? until_ns : follower->batched_ns;
    for (struct stream *it = follower->streams; it < end; it++) {
        if (!process_of(it) || process_of(it)->run.catalog.sampling != FIPS_SAMPLING_ON)
            continue;
        it->was_recording = it->ring.shared->sightings.is_recording;
        if (is_due)
            pass_on_samples(it, until_ns);
    }
}

static void look_at_wait(struct stream *stream)
{
    const struct fips_sightings *sightings = &stream->ring.shared->sightings;
    uint32_t ended_ms = sightings->ended_ms;
    struct sampled process = sampled_of(stream);
    if (!process.profile || (int32_t)(sightings->looked_ms - ended_ms) < LONG_WAIT_MS)
        return;
    stream->waits = stream->waited_ms == ended_ms ? stream->waits + 1 : 0;
    stream->waited_ms = ended_ms;
    if (stream->waits < LOOKS_AT_ONE_WAIT)
        sampler_see_wait(stream->follower->sampler, process, sightings->tid);
}

static void look_at_sleeps(struct follower *follower)
{
    for (struct stream *it = follower->streams; it < follower->streams + FIPS_SESSION_SLOTS; it++)
        if (process_of(it) &&
            sleeps_look(&it->ring.shared->sightings, process_of(it)->run.catalog.pid,
                        &follower->session->header->breadcrumbs) &&
            follower->sampler)
            look_at_wait(it);
}

static const struct fips_catalog *catalog_of_slot(void *follower, uint32_t slot)
{
    const struct process *process = follower_process(follower, slot);
    return process ? &process->run.catalog : NULL;
}

static void record_hang(void *follower, uint32_t slot, const char *call, struct fips_hang hang)
{
    struct stream *stream = &((struct follower *)follower)->streams[slot];
    struct fips_text record = {0};
    fips_text_format(&record, "{\"type\":\"hang\",\"stream\":%" PRIu64, process_of(stream)->stream);
    fips_write_string(&record, "call", call);
    fips_write_integer(&record, "frame", hang.frame);
    fips_write_integer(&record, "seconds", hang.seconds);
    fips_write_integer(&record, "row", hang.row);
    fips_text_add(&record, "}\n");
    add_records(stream, &record, true);
    fips_text_free(&record);
}

static void *follow(void *data)
{
    struct follower *follower = data;
    struct timespec next;
    uint64_t random = 0;
    do {
        bool has_more = read_streams(follower);
        if (follower->sampler)
            read_samples(follower, false);
        hangs_look(&follower->hangs, &follower->session->header->breadcrumbs);
        look_at_sleeps(follower);
        uint64_t pause_ns = mean_pause_ns * 3 / 4 + fips_random(&random) % (mean_pause_ns / 2);
        if (follower->sampler)
            pause_ns = FIPS_MIN(pause_ns, sampler_patience_ns(follower->sampler));
        uint64_t next_ns = fips_now_ns() + (has_more ? 0 : pause_ns);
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
    follower->hangs = (struct hangs){catalog_of_slot, record_hang, follower};
    session->header->analysis_key = fips_session_analysis_key(settings, &capture);
    sem_init(&follower->stop, false, 0);
    fips_messages_init();
    fips_messages_start();
    enum fips_sampling sampling;
    follower->sampler = sampler_create(settings->cpu_hz, &sampling);
    session->header->sampling = sampling;
    if (thread_start(&follower->thread, follow, follower))
        return follower;
    session->header->closed = true;
    sampler_destroy(follower->sampler);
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
    hangs_look(&follower->hangs, &follower->session->header->breadcrumbs);
    if (follower->sampler)
        read_samples(follower, true);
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
        profile_free(&stream->profile);
        fips_pages_destroy(stream->live, sizeof *stream->live);
        fips_pages_destroy(stream->ring.shared, sizeof *stream->ring.shared);
    }
    sampler_destroy(follower ? follower->sampler : NULL);
    free(follower);
}
