/* fips ctl VERB */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "ctl/client.h"
#include "output.h"
#include "runtime/sockets.h"
#include "runtime/trial_request.h"

enum {
    POLL_US = 100000
};

struct request {
    uint64_t pid;
    double timeout_s;
    int as_json;
};

static const struct fips_setting options[] = {
    {PID_OPTION(pid, "the program or its launcher, if there are several")},
    {"timeout", 0, FIPS_SETTING_DECIMAL, "SECONDS",
     "give up, with nothing done, after this long (5)", AT(timeout_s), .least = 0.001, .most = 1e6},
    {FORMAT_OPTION(as_json, text_or_json)},
    {0},
};

static const char *string_at(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static long long integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

FIPS_PRINTF(1) static void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line_to(stdout, "", format, arguments);
    va_end(arguments);
}

static void print_state(const json_t *reply)
{
    const char *state = string_at(reply, "state");
    print_line("ok: %s %s frame %lld", strcmp(state, "waiting") ? state : "waiting for --start",
               strcmp(state, "recording") ? "at" : "from", integer_at(reply, "frame"));
}

static void print_mark(const json_t *reply)
{
    print_line("ok: marked frame %lld", integer_at(reply, "frame"));
    if (!json_is_true(json_object_get(reply, "kept")))
        complain("warning: the run keeps no capture (-o), so only 'fips top' shows the mark");
}

static void print_status(const json_t *reply)
{
    const char *capture = string_at(reply, "capture"), *enabled = string_at(reply, "enabled");
    print_line("program    %s (pid %lld)", string_at(reply, "command"), integer_at(reply, "pid"));
    print_line("renderer   %s", string_at(reply, "renderer"));
    print_line("state      %s", string_at(reply, "state"));
    print_line("frame      %lld", integer_at(reply, "frame"));
    print_line("recorded   %lld frames, %lld of them timed", integer_at(reply, "recorded_frames"),
               integer_at(reply, "timed_frames"));
    print_line("capture    %s", *capture ? capture : "none");
    print_line("counters   %s", *enabled ? enabled : "none");
    print_line("watchers   %lld", integer_at(reply, "watchers"));
}

static void print_counters(const json_t *reply)
{
    const json_t *counters = json_object_get(reply, "counters");
    for (size_t i = 0; i < json_array_size(counters); i++) {
        const json_t *counter = json_array_get(counters, i);
        print_line("%-36s %-12s %s", string_at(counter, "name"), string_at(counter, "unit"),
                   string_at(counter, "description"));
    }
    if (!json_array_size(counters))
        complain("the program's context offers no counters");
}

static void print_enabled(const json_t *reply)
{
    const char *enabled = string_at(reply, "enabled");
    print_line("ok: measuring %s from frame %lld", *enabled ? enabled : "no counters",
               integer_at(reply, "frame"));
}

static void print_results(const json_t *reply)
{
    for (const char *line = string_at(reply, "text"); *line;) {
        size_t length = strcspn(line, "\n");
        print_line("%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static const struct verb verbs[] = {
    {"start", "", "record from the next frame on", .print = print_state},
    {"stop", "", "record nothing until the next start", .print = print_state},
    {"mark", "TEXT", "note this moment in the capture", print_mark, "a text", " "},
    {"status", "", "say what the run is doing", .print = print_status},
    {"counters", "", "list the counters that the run offers", .print = print_counters},
    {"enable", "NAME,...", "measure these counters and no others; \"\" for none", print_enabled,
     "a list of counters", ","},
    {"why", "", "find out what makes the most expensive rows slow", .print = print_results},
    {"try", "NAME=FILE", "time an edited shader, and again at each save", print_results,
     "NAME=FILE", " "},
    {0},
};

static const struct verb *find_verb(const char *word)
{
    if (!word)
        refuse("ctl needs a verb; see 'fips ctl --help'");
    for (const struct verb *verb = verbs; verb->word; verb++)
        if (strcmp(word, verb->word) == 0)
            return verb;
    refuse("unknown verb '%s'; see 'fips ctl --help'", word);
}

/* The request's line, for the caller to free. Exits if the words do not suit the verb. */
static char *compose(const struct verb *verb, char **words)
{
    if (!*words != !verb->takes)
        refuse("%s takes %s; see 'fips ctl --help'", verb->word,
               verb->takes ? verb->takes : "no argument");
    struct fips_text line = {0};
    fips_text_add(&line, verb->word);
    for (char **word = words; *word; word++)
        fips_text_format(&line, "%s%s", word == words ? " " : verb->joint, *word);
    must_succeed(!line.failed);
    if (strchr(line.bytes, '\n'))
        refuse("%s takes a single line", verb->word);
    if (line.length >= FIPS_MAX_REQUEST_BYTES)
        refuse("a request must be under %d bytes", FIPS_MAX_REQUEST_BYTES);
    return line.bytes;
}

/* The program has a working folder of its own. */
static char *anchor_trial(char *line)
{
    struct fips_trial_request trial;
    struct fips_text complaint = {0};
    if (!fips_trial_request_parse(&trial, line + strlen("try "), &complaint) ||
        !fips_trial_file_check(trial.path, &complaint))
        refuse("%s", fips_text_string(&complaint));
    free(line);
    return format_string("try %s=%s", trial.name, trial.path);
}

/* NULL after a complaint. Close the client either way. */
static json_t *ask(struct client *client, const struct request *request, const char *line)
{
    bool answered = client_ask(client, (uint32_t)request->pid, line, request->timeout_s) &&
                    client_await(client, request->timeout_s);
    return answered ? client_acknowledgement(client) : NULL;
}

/* Experiments take many frames. The first reply names the request that fetches their results. */
static json_t *await_results(struct client *client, struct request request, json_t *first)
{
    json_t *reply = NULL;
    /* Compiling a variant holds up a frame, and with it the answer. */
    request.timeout_s = FIPS_MAX(request.timeout_s, 30);
    do {
        json_decref(reply);
        client_close(client);
        usleep(POLL_US);
        reply = ask(client, &request, string_at(first, "await"));
    } while (json_is_false(json_object_get(reply, "done")));
    if (!reply)
        complain("the experiments were cut short; the run's final report has what they found");
    json_decref(first);
    return reply;
}

static int run(int argc, char **argv)
{
    struct request request = {.timeout_s = 5};
    char **words = argv + command_parse(&ctl_command, argc, argv, &request);
    const struct verb *verb = find_verb(*words);
    char *line = compose(verb, words + 1);
    if (strcmp(verb->word, "try") == 0)
        line = anchor_trial(line);
    struct client client;
    json_t *reply = ask(&client, &request, line);
    request.pid = client.pid;
    if (*string_at(reply, "await"))
        reply = await_results(&client, request, reply);
    if (reply && request.as_json)
        fputs(fips_text_string(&client.reply), stdout);
    else if (reply)
        verb->print(reply);
    const json_t *trial = json_object_get(reply, "trial");
    bool done = reply && output_close(stdout, NULL) && (!trial || integer_at(trial, "rounds"));
    json_decref(reply);
    client_close(&client);
    free(line);
    return done ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command ctl_command = {
    .name = "ctl",
    .arguments = "VERB [OPTIONS]",
    .summary = "steer a run that has --control",
    .usage = "Usage: fips ctl VERB [OPTIONS]\n\n"
             "Steers a program that runs under fips with --control or --paused.\n",
    .options = options,
    .operands = VERB,
    .verbs = verbs,
    .run = run,
};
