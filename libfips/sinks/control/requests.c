#include "sinks/control/requests.h"

#include <inttypes.h>
#include <string.h>

#include "gl/measure/hw_counters/selection.h"
#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/sockets.h"
#include "sinks/control/watchers.h"
#include "sinks/writer.h"

struct request {
    const char *argument;
    const struct fips_moment *moment;
    struct fips_text keys; /* of the reply, each after a comma */
    struct fips_text why;  /* not, if it fails */
    bool watches;
};

const char *fips_state_word(uint64_t next_frame)
{
    return next_frame >= fips_settings.end                 ? "finished"
           : fips_recorder_state(fips_the_recorder).paused ? "paused"
           : next_frame < fips_settings.start              ? "waiting"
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

static void start(struct request *request)
{
    if (request->moment->next_frame >= fips_settings.end)
        fips_text_format(&request->why, "recording is over: the run has --end %" PRIu64,
                         fips_settings.end);
    else
        fips_recorder_set_paused(fips_the_recorder, false);
}

static void stop(struct request *request)
{
    (void)request;
    fips_recorder_set_paused(fips_the_recorder, true);
}

static void mark(struct request *request)
{
    if (!*request->argument || strlen(request->argument) > FIPS_MAX_MARK_BYTES) {
        fips_text_format(&request->why, "a mark needs a text of 1 to %d bytes",
                         FIPS_MAX_MARK_BYTES);
        return;
    }
    if (fips_write_begin("mark")) {
        fips_write_integer("frame", request->moment->next_frame);
        fips_write_integer("at_ns", request->moment->now_ns);
        fips_write_string("text", request->argument);
        fips_write_end();
        fips_writer_flush();
    }
    fips_text_format(&request->keys, ",\"kept\":%s", fips_writer_has_file() ? "true" : "false");
}

static void status(struct request *request)
{
    const struct fips_catalog *catalog = &fips_run->catalog;
    struct fips_text *keys = &request->keys;
    add_string(keys, "command", fips_catalog_string(catalog, catalog->command));
    add_string(keys, "renderer", fips_catalog_string(catalog, catalog->renderer));
    add_integer(keys, "recorded_frames", fips_run->totals.sums.frames);
    add_integer(keys, "timed_frames", fips_run->totals.sums.timed_frames);
    add_string(keys, "capture", fips_writer_has_file() ? fips_settings.output : "");
    add_string(keys, "enabled", fips_hw_counter_selection.names);
    add_integer(keys, "watchers", fips_watchers_count());
}

static void counters(struct request *request)
{
    static const char *const fields[] = {"{\"name\":", ",\"unit\":", ",\"description\":"};
    struct fips_text lines = {0}, *keys = &request->keys;
    fips_hw_counter_selection_describe(&fips_hw_counter_selection, &lines);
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

static void enable(struct request *request)
{
    if (fips_hw_counter_selection_enable(&fips_hw_counter_selection, request->argument,
                                         &request->why))
        add_string(&request->keys, "enabled", request->argument);
}

static void watch(struct request *request)
{
    request->watches = fips_watchers_count() < FIPS_MAX_WATCHERS;
    if (!request->watches)
        fips_text_format(&request->why, "the run has its limit of %d watchers", FIPS_MAX_WATCHERS);
}

static const struct verb {
    const char *word;
    void (*act)(struct request *request);
    bool has_argument;
} verbs[] = {{"start", start, false},   {"stop", stop, false},         {"mark", mark, true},
             {"status", status, false}, {"counters", counters, false}, {"enable", enable, true},
             {"watch", watch, false}};

static void act(struct request *request, const char *line)
{
    size_t length = strcspn(line, " ");
    request->argument = line + length + (line[length] == ' ');
    for (const struct verb *verb = verbs; verb < verbs + FIPS_COUNT(verbs); verb++) {
        if (strlen(verb->word) != length || memcmp(verb->word, line, length) != 0)
            continue;
        if (*request->argument && !verb->has_argument)
            fips_text_format(&request->why, "%s takes no argument", verb->word);
        else
            verb->act(request);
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

void fips_request_answer(struct fips_connection *connection, struct fips_text *line,
                         const struct fips_moment *moment)
{
    if (!begin_reply(connection)) {
        fips_connection_close(connection);
        return;
    }
    struct request request = {.moment = moment};
    if (line->length && line->bytes[line->length - 1] == '\r')
        line->bytes[--line->length] = '\0';
    if (line->length >= FIPS_MAX_REQUEST_BYTES)
        fips_text_format(&request.why, "a request must be under %d bytes", FIPS_MAX_REQUEST_BYTES);
    else if (strlen(fips_text_string(line)) != line->length)
        fips_text_add(&request.why, "a request cannot hold a zero byte");
    else
        act(&request, fips_text_string(line));

    struct fips_text *reply = &connection->unsent;
    fips_text_add(reply, request.why.length ? "\"ok\":false" : "\"ok\":true");
    if (request.why.length)
        add_string(reply, "error", fips_text_string(&request.why));
    add_integer(reply, "pid", fips_run->catalog.pid);
    add_integer(reply, "frame", moment->next_frame);
    add_string(reply, "state", fips_state_word(moment->next_frame));
    fips_text_format(reply, "%s}\n", fips_text_string(&request.keys));
    reply->failed |= request.keys.failed || request.why.failed;
    fips_text_free(&request.keys);
    fips_text_free(&request.why);
    if (request.watches)
        fips_watchers_adopt(connection);
}
