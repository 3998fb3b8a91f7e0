#include "top/feed.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli.h"

enum {
    STEP_BYTES = 4 << 20,
    CONNECT_TIMEOUT_S = 5
};
static const uint64_t silence_ns = 2 * FIPS_SECOND, sample_ns = FIPS_SECOND,
                      patience_ns = 500 * FIPS_MS;

static struct recent *recent_of(struct feed *feed, const struct process *process)
{
    struct recent **recent = &feed->recents[process->index];
    if (!*recent)
        *recent = must(fips_pages_create(sizeof **recent));
    return *recent;
}

static void on_frame(void *data, const struct process *process, const struct fips_frame *frame,
                     const struct fips_hitch *hitch)
{
    recent_add_frame(recent_of(data, process), process, frame, hitch);
}

static void on_new_frame(void *data, struct process *process, const struct fips_frame *frame)
{
    struct feed *feed = data;
    if (feed->has_caught_up || !feed->path)
        feed->heard_ns = fips_now_ns();
}

static void on_record(void *data, const struct process *process, const char *type,
                      const json_t *record)
{
    struct feed *feed = data;
    const char *state = json_string_value(json_object_get(record, "state"));
    if (strcmp(type, "state") == 0 && state && !feed->path)
        snprintf(feed->state, sizeof feed->state, "%s", state);
    else
        recent_add_record(recent_of(feed, process), process, type, record);
}

static void begin_reading(struct feed *feed)
{
    struct capture_options options = {.pid = feed->pid,
                                      .on_frame = on_frame,
                                      .on_new_frame = on_new_frame,
                                      .on_record = on_record,
                                      .data = feed};
    feed->file = feed->input ? feed->input->text : must(fdopen(feed->client.fd, "r"));
    feed->recents = must(calloc(MAX_CAPTURE_PROCESSES, sizeof(void *)));
    feed->reader = feed->input ? capture_reader_open(&feed->capture, feed->input, &options)
                               : capture_reader_create(&feed->capture, feed->file,
                                                       "the program's stream", &options);
}

bool feed_open(struct feed *feed, const char *path, uint32_t pid)
{
    *feed = (struct feed){
        .path = path, .pid = path ? pid : 0, .client.fd = -1, .sampled = fips_usage_unknown()};
    if (!path)
        return client_ask(&feed->client, pid, "watch", CONNECT_TIMEOUT_S);
    feed->input = input_open(path, INPUT_FOLLOW);
    if (feed->input)
        begin_reading(feed);
    return feed->input;
}

bool feed_is_replaced(struct feed *feed)
{
    struct stat opened, named;
    if (!feed->path || is_dash(feed->path) || fstat(feed->input->fd, &opened) != 0 ||
        !S_ISREG(opened.st_mode))
        return false;
    if (stat(feed->path, &named) == 0 &&
        (named.st_dev != opened.st_dev || named.st_ino != opened.st_ino))
        return true;
    char beginning[sizeof feed->beginning];
    ssize_t length = pread(feed->input->fd, beginning, sizeof beginning, 0);
    if (length < 0)
        return false;
    if ((uint64_t)opened.st_size < feed->input->position ||
        (size_t)length < feed->beginning_length ||
        memcmp(beginning, feed->beginning, feed->beginning_length) != 0)
        return true;
    memcpy(feed->beginning, beginning, feed->beginning_length = (size_t)length);
    return false;
}

/* Goes over from the reply to the records that follow it. False after a complaint. */
static bool take_reply(struct feed *feed)
{
    json_t *reply = client_acknowledgement(&feed->client);
    if (!reply)
        return false;
    json_decref(reply);
    begin_reading(feed);
    feed->client.fd = -1;
    return true;
}

static void sample_usage(struct feed *feed)
{
    uint64_t now_ns = fips_now_ns();
    if (!feed->capture.process_count || now_ns - feed->sampled_ns < sample_ns)
        return;
    const struct fips_catalog *catalog = &feed->capture.processes[0]->run.catalog;
    if (!feed->sampler)
        feed->sampler = must(fips_usage_reader_open(
            feed->client.pid, fips_catalog_string(catalog, catalog->renderer)));
    feed->sampled_ns = now_ns;
    struct fips_usage usage;
    if (fips_usage_reader_read(feed->sampler, now_ns, &usage))
        feed->sampled = usage;
}

bool feed_advance(struct feed *feed)
{
    if (feed->has_ended || (!feed->reader && !client_receive(&feed->client)))
        return true;
    if (!feed->reader && !take_reply(feed))
        return false;
    enum capture_progress progress = capture_reader_advance(feed->reader, STEP_BYTES);
    feed->is_behind = progress == CAPTURE_HAS_MORE;
    feed->has_caught_up |= !feed->is_behind;
    feed->has_ended = !feed->path && !feed->is_behind && feof(feed->file);
    /* The last frames must not wait for ever for more. */
    if (!feed->is_behind && (feed->has_ended || fips_now_ns() - feed->heard_ns > patience_ns))
        capture_catch_up(&feed->capture, feed->has_ended);
    if (!feed->path && !feed->has_ended)
        sample_usage(feed);
    return progress != CAPTURE_FAILED;
}

void feed_close(struct feed *feed)
{
    client_close(&feed->client);
    fips_usage_reader_close(feed->sampler);
    if (!feed->reader)
        return;
    for (size_t i = 0; i < feed->capture.process_count; i++)
        fips_pages_destroy(feed->recents[i], sizeof *feed->recents[i]);
    free(feed->recents);
    capture_reader_destroy(feed->reader);
    capture_free(&feed->capture);
    if (feed->input)
        input_close(feed->input);
    else
        fclose(feed->file);
}

static bool is_in_state(const struct feed *feed, const char *state)
{
    return strcmp(feed->state, state) == 0;
}

const char *feed_condition(const struct feed *feed)
{
    if (feed->has_ended)
        return "the program has ended";
    if (is_in_state(feed, "paused"))
        return "not recording: use 'fips ctl start'";
    if (is_in_state(feed, "waiting"))
        return "not recording: before --start";
    if (is_in_state(feed, "finished"))
        return "not recording: past --end";
    if (feed->path && feed->is_behind)
        return "reading";
    bool is_live = feed->heard_ns && fips_now_ns() - feed->heard_ns < silence_ns;
    if (feed->path && !is_live && capture_reader_is_cut(feed->reader))
        return "the capture is cut short";
    if (!feed_busiest(feed))
        return feed->pid ? "waiting for a frame from that --pid" : "waiting for a frame";
    if (is_live)
        return "live";
    return feed->path ? "end of the capture" : "no new frames";
}

static bool has_frames(const struct process *process)
{
    return process->run.totals.sums.frames;
}

const struct process *feed_busiest(const struct feed *feed)
{
    const struct capture *capture = &feed->capture;
    uint64_t latest_ns = 0;
    for (size_t i = 0; i < capture->process_count; i++)
        if (has_frames(capture->processes[i]))
            latest_ns = FIPS_MAX(latest_ns, feed->recents[i]->end_ns);
    const struct process *busiest = NULL;
    for (size_t i = 0; i < capture->process_count; i++) {
        const struct process *process = capture->processes[i];
        if (has_frames(process) && latest_ns - feed->recents[i]->end_ns < silence_ns &&
            (!busiest || process->run.totals.sums.frames > busiest->run.totals.sums.frames))
            busiest = process;
    }
    return busiest;
}

const struct process *feed_next(const struct feed *feed, const struct process *process)
{
    const struct capture *capture = &feed->capture;
    for (size_t step = 1; process && step < capture->process_count; step++) {
        const struct process *next =
            capture->processes[(process->index + step) % capture->process_count];
        if (has_frames(next))
            return next;
    }
    return process;
}

struct snapshot *feed_snapshot(const struct feed *feed, const struct process *process)
{
    struct snapshot *snapshot = snapshot_take(feed->recents[process->index], process);
    struct history *history = &snapshot->history;
    /* A run that is not recording writes no usage either. */
    if (!history->has_usage || (!feed->path && !is_in_state(feed, "recording")))
        history->usage = feed->sampled;
    return snapshot;
}
