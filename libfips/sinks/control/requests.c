#include "sinks/control/requests.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/sockets.h"
#include "sinks/control/experiments.h"

struct request {
    const char *argument;
    struct fips_text keys; /* of the reply, each after a comma */
    struct fips_text why;  /* the error, if it fails */
    bool watches;
};

const char *fips_state_word(const struct fips_control *control)
{
    return control->next_frame >= control->settings->end    ? "finished"
           : fips_recorder_state(control->recorder).paused  ? "paused"
           : control->next_frame < control->settings->start ? "waiting"
                                                            : "recording";
}

static void add_string(struct fips_text *reply, const char *key, const char *value)
{
    fips_text_format(reply, ",\"%s\":", key);
    fips_text_json(reply, value, strlen(value));
}

static void add_integer(struct fips_text *reply, const char *key, uint64_t value)
{
    fips_text_format(reply, ",\"%s\":%" PRIu64, key, value);
}

static void start(struct fips_control *control, struct request *request)
{
    if (control->next_frame >= control->settings->end)
        fips_text_format(&request->why, "recording is over: the run has --end %" PRIu64,
                         control->settings->end);
    else
        fips_recorder_set_paused(control->recorder, false);
}

static void stop(struct fips_control *control, struct request *request)
{
    fips_recorder_set_paused(control->recorder, true);
}

static void mark(struct fips_control *control, struct request *request)
{
    if (!*request->argument || strlen(request->argument) > FIPS_MAX_MARK_BYTES) {
        fips_text_format(&request->why, "a mark needs a text of 1 to %d bytes",
                         FIPS_MAX_MARK_BYTES);
        return;
    }
    fips_run_mark(control->watchers.run, control->next_frame, request->argument);
    struct fips_writer *writer = &control->watchers.capture->writer;
    if (fips_capture_write_mark(control->watchers.capture, control->next_frame, control->now_ns,
                                request->argument, false))
        fips_writer_flush(writer);
    fips_text_format(&request->keys, ",\"kept\":%s", writer->file.fd >= 0 ? "true" : "false");
}

static void status(struct fips_control *control, struct request *request)
{
    const struct fips_run *run = control->watchers.run;
    const struct fips_catalog *catalog = &run->catalog;
    struct fips_text *keys = &request->keys;
    add_string(keys, "command", fips_catalog_string(catalog, catalog->command));
    add_string(keys, "renderer", fips_catalog_string(catalog, catalog->renderer));
    uint64_t timed_frames = run->totals.sums.timed_frames;
    for (size_t i = 0; i < run->queue.count; i++)
        timed_frames += fips_frame_queue_at(&run->queue, i)->timed;
    add_integer(keys, "recorded_frames", run->totals.sums.frames + run->queue.count);
    add_integer(keys, "timed_frames", timed_frames);
    add_string(keys, "capture",
               control->watchers.capture->writer.file.fd >= 0 ? control->settings->output : "");
    add_string(keys, "enabled", control->counters.enabled);
    add_integer(keys, "watchers", fips_watchers_count(&control->watchers));
}

static void counters(struct fips_control *control, struct request *request)
{
    static const char *const fields[] = {"{\"name\":", ",\"unit\":", ",\"description\":"};
    struct fips_text lines = {0}, *keys = &request->keys;
    control->counters.describe(control->counters.data, &lines);
    fips_text_add(keys, ",\"counters\":[");
    for (const char *at = fips_text_string(&lines); *at;) {
        for (size_t i = 0; i < FIPS_COUNT(fields); i++) {
            size_t length = strcspn(at, "\t\n");
            fips_text_add(keys, fields[i]);
            fips_text_json(keys, at, length);
            at += length + (at[length] != '\0');
        }
        fips_text_add(keys, *at ? "}," : "}");
    }
    fips_text_add(keys, "]");
    keys->failed |= lines.failed;
    fips_text_free(&lines);
}

static void enable(struct fips_control *control, struct request *request)
{
    if (control->counters.enable(control->counters.data, request->argument, &request->why))
        add_string(&request->keys, "enabled", request->argument);
}

static void watch(struct fips_control *control, struct request *request)
{
    request->watches = fips_watchers_count(&control->watchers) < FIPS_MAX_WATCHERS;
    if (!request->watches)
        fips_text_format(&request->why, "the run has its limit of %d watchers", FIPS_MAX_WATCHERS);
}

static void why(struct fips_control *control, struct request *request)
{
    fips_control_ask_why(control->schedule, &request->keys, &request->why);
}

static void try_edit(struct fips_control *control, struct request *request)
{
    fips_control_ask_trial(control->schedule, request->argument, &request->keys, &request->why);
}

static void results(struct fips_control *control, struct request *request)
{
    fips_control_fetch_results(control->schedule, request->argument, &request->keys, &request->why);
}

static const struct verb {
    const char *word;
    void (*act)(struct fips_control *control, struct request *request);
    bool has_argument;
} verbs[] = {{"start", start, false},   {"stop", stop, false},         {"mark", mark, true},
             {"status", status, false}, {"counters", counters, false}, {"enable", enable, true},
             {"watch", watch, false},   {"why", why, false},           {"try", try_edit, true},
             {"results", results, true}};

static void act(struct fips_control *control, struct request *request, const char *line)
{
    size_t length = strcspn(line, " ");
    request->argument = line + length + (line[length] == ' ');
    for (const struct verb *verb = verbs; verb < verbs + FIPS_COUNT(verbs); verb++) {
        if (strlen(verb->word) != length || memcmp(verb->word, line, length) != 0)
            continue;
        if (*request->argument && !verb->has_argument)
            fips_text_format(&request->why, "%s takes no argument", verb->word);
        else
            verb->act(control, request);
        return;
    }
    fips_text_format(&request->why, "unknown verb '%.*s'; there are", (int)FIPS_MIN(length, 40),
                     line);
    for (size_t i = 0; i < FIPS_COUNT(verbs); i++)
        fips_text_format(&request->why, "%s %s", i ? "," : "", verbs[i].word);
}

/* A client that gives up shuts its end first and then looks for this byte. So either it finds the
 * byte, or the sending fails and nothing is done. */
static bool begin_reply(struct fips_connection *connection)
{
    fips_text_add(&connection->unsent, "{");
    return fips_connection_send(connection) && !connection->unsent.length;
}

void fips_request_answer(struct fips_control *control, struct fips_connection *connection,
                         struct fips_text *line)
{
    if (!begin_reply(connection)) {
        fips_connection_close(connection);
        return;
    }
    struct request request = {0};
    if (line->length && line->bytes[line->length - 1] == '\r')
        line->bytes[--line->length] = '\0';
    if (line->length >= FIPS_MAX_REQUEST_BYTES)
        fips_text_format(&request.why, "a request must be under %d bytes", FIPS_MAX_REQUEST_BYTES);
    else if (strlen(fips_text_string(line)) != line->length)
        fips_text_add(&request.why, "a request cannot hold a zero byte");
    else
        act(control, &request, fips_text_string(line));

    struct fips_text *reply = &connection->unsent;
    fips_text_add(reply, request.why.length ? "\"ok\":false" : "\"ok\":true");
    if (request.why.length)
        add_string(reply, "error", fips_text_string(&request.why));
    add_integer(reply, "pid", control->watchers.run->catalog.pid);
    add_integer(reply, "frame", control->next_frame);
    add_string(reply, "state", fips_state_word(control));
    fips_text_format(reply, "%s}\n", fips_text_string(&request.keys));
    reply->failed |= request.keys.failed || request.why.failed;
    fips_text_free(&request.keys);
    fips_text_free(&request.why);
    if (request.watches)
        fips_watchers_add(&control->watchers, connection);
}
