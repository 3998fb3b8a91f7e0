/* fips ctl VERB */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "ctl/client.h"
#include "runtime/settings.h"

static const char usage[] =
    "Usage: fips ctl VERB [OPTIONS]\n\n"
    "Steers a program that runs under fips with --control or --paused.\n\n"
    "  start                 record from the next frame on\n"
    "  stop                  record nothing until the next start\n"
    "  mark TEXT             note this moment in the capture\n"
    "  status                say what the run is doing\n"
    "  counters              list the counters that the run offers\n"
    "  enable NAME,...       measure these counters and no others; \"\" for none\n\n"
    "      --pid PID         the program or its launcher, if there are several\n"
    "      --timeout SECONDS give up, with nothing done, after this long (5)\n"
    "  -f, --format FORMAT   text (the default) or json\n"
    "  -h, --help            show this\n";

struct options {
    uint32_t pid;
    double timeout_s;
    bool wants_json;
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
    struct fips_text line = {0}, printable = {0};
    va_list arguments;
    va_start(arguments, format);
    fips_text_vformat(&line, format, arguments);
    va_end(arguments);
    fips_text_printable(&printable, fips_text_string(&line), SIZE_MAX);
    puts(fips_text_string(&printable));
    fips_text_free(&line);
    fips_text_free(&printable);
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

static const struct verb {
    const char *word;
    const char *argument, *joint; /* NULL without one */
    void (*print)(const json_t *reply);
} verbs[] = {
    {"start", .print = print_state},       {"stop", .print = print_state},
    {"mark", "a text", " ", print_mark},   {"status", .print = print_status},
    {"counters", .print = print_counters}, {"enable", "a list of counters", ",", print_enabled},
};

static double parse_timeout(const char *value)
{
    static const struct fips_setting setting = {
        .type = FIPS_SETTING_DECIMAL, .least = 0.001, .most = 1e6};
    struct fips_text why = {0};
    double seconds;
    if (fips_setting_parse(&seconds, &setting, value, &why))
        return seconds;
    complain("--timeout: %s", fips_text_string(&why));
    fips_text_free(&why);
    exit(EXIT_ERROR);
}

static struct options parse_options(int argc, char **argv)
{
    static const char *const formats[] = {"text", "json", NULL};
    static const struct option known[] = {{"pid", required_argument, NULL, 'P'},
                                          {"timeout", required_argument, NULL, 'T'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct options options = {.timeout_s = 5};
    for (int code; (code = getopt_long(argc, argv, ":f:h", known, NULL)) != -1;) {
        switch (code) {
        case 'P':
            options.pid = (uint32_t)parse_whole_number("--pid", optarg, 1, UINT32_MAX);
            break;
        case 'T':
            options.timeout_s = parse_timeout(optarg);
            break;
        case 'f':
            options.wants_json = parse_word("--format", optarg, formats);
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            complain_about_option(code, argv, "fips ctl");
            exit(EXIT_ERROR);
        }
    }
    return options;
}

/* NULL after a complaint. */
static const struct verb *find_verb(const char *word)
{
    for (size_t i = 0; word && i < FIPS_COUNT(verbs); i++)
        if (strcmp(word, verbs[i].word) == 0)
            return &verbs[i];
    if (word)
        complain("unknown verb '%s'; see 'fips ctl --help'", word);
    else
        complain("ctl needs a verb; see 'fips ctl --help'");
    return NULL;
}

/* False after a complaint. */
static bool compose(struct fips_text *request, const struct verb *verb, char **words)
{
    if (!*words != !verb->argument) {
        complain("%s takes %s; see 'fips ctl --help'", verb->word,
                 verb->argument ? verb->argument : "no argument");
        return false;
    }
    fips_text_add(request, verb->word);
    for (char **word = words; *word; word++)
        fips_text_format(request, "%s%s", word == words ? " " : verb->joint, *word);
    must_succeed(!request->failed);
    if (strchr(request->bytes, '\n'))
        complain("%s takes a single line", verb->word);
    else if (request->length >= FIPS_MAX_REQUEST_BYTES)
        complain("a request must be under %d bytes", FIPS_MAX_REQUEST_BYTES);
    else
        return true;
    return false;
}

static bool exchange(const struct verb *verb, const char *request, const struct options *options)
{
    struct run run;
    if (!run_find(&run, options->pid))
        return false;
    struct client client;
    bool answered = client_ask(&client, &run, request, options->timeout_s) &&
                    client_await(&client, options->timeout_s);
    json_t *reply = answered ? client_acknowledgement(&client) : NULL;
    bool acknowledged = reply;
    if (reply && options->wants_json)
        fputs(fips_text_string(&client.reply), stdout);
    else if (reply)
        verb->print(reply);
    json_decref(reply);
    client_close(&client);
    return acknowledged;
}

int ctl_command(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    const struct verb *verb = find_verb(argv[optind]);
    struct fips_text request = {0};
    bool done = verb && compose(&request, verb, argv + optind + 1) &&
                exchange(verb, request.bytes, &options);
    fips_text_free(&request);
    return done && output_close(stdout, NULL) ? EXIT_SUCCESS : EXIT_ERROR;
}
