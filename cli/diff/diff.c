/* fips diff BEFORE AFTER */
#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "diff/formats.h"
#include "diff/turns.h"
#include "output.h"
#include "runtime/old_file.h"
#include "symbols/symbols.h"

enum {
    EXIT_REGRESSION = 1,
    USUAL_TIME_LIMIT_S = 300,
    /* --run looks at the captures after this many rounds, and whenever they have doubled. */
    FIRST_ROUNDS = 4,
    MOST_ROUNDS = 128 /* all captures are open at once, and a process may have only 1024 files */
};

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_UNSTATED
};
static const char *const format_words[] = {"text", "json", "markdown", NULL};
static const char *const format_suffixes[] = {".txt", ".json", ".md", NULL};
static void (*const printers[])(const struct comparison *, FILE *) = {diff_text, diff_json,
                                                                      diff_markdown};

/* Those before, then those after. */
struct list {
    char **all;
    size_t count, before_count;
};

struct request {
    struct list operands;
    bool has_vs, runs_commands, verbose;
    double time_limit_s; /* 0 unless given */
    const char *output, *scene;
    int format, by;
    struct limits limits;
    struct capture_options selection;
};

static bool ends_with(const char *name, const char *suffix)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, suffix) == 0;
}

static int is_capture_name(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && (ends_with(name, ".jsonl") || fips_path_ends_with(name, ".jsonl.gz") ||
                            fips_path_ends_with(name, ".jsonl.zst"));
}

/* Takes the string. */
static void list_add(struct list *list, enum side side, char *string)
{
    list->all = must(reallocarray(list->all, list->count + 1, sizeof string));
    list->all[list->count++] = string;
    list->before_count += side == BEFORE;
}

static enum side list_side(const struct list *list, size_t index)
{
    return index < list->before_count ? BEFORE : AFTER;
}

static void list_free(struct list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->all[i]);
    free(list->all);
}

/* A capture, or those in a folder. */
static void add_captures(struct list *paths, enum side side, const char *path)
{
    struct dirent **entries = NULL;
    int count = is_dash(path) ? -1 : scandir(path, &entries, is_capture_name, alphasort);
    if (!count)
        refuse("%s is a folder with no *.jsonl captures in it", path);
    if (count < 0)
        list_add(paths, side, format_string("%s", path));
    for (int i = 0; i < count; i++) {
        list_add(paths, side, format_string("%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}

static void take_operand(void *data, const char *word)
{
    struct request *request = data;
    list_add(&request->operands, request->has_vs ? AFTER : BEFORE, format_string("%s", word));
}

static double parse_percent(const char *option, const char *value)
{
    char *end;
    double percent = strtod(value, &end);
    if (end == value || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        refuse("--%s: '%s' is not a percentage of 0 or more", option, value);
    return percent;
}

static void take_gpu_limit(void *request, const char *value)
{
    ((struct request *)request)->limits.gpu_percent = parse_percent("fail-above", value);
}

static void take_stutter_limit(void *request, const char *value)
{
    ((struct request *)request)->limits.stutter_percent = parse_percent("fail-stutter", value);
}

static void take_missed_limit(void *request, const char *value)
{
    ((struct request *)request)->limits.missed_percent = parse_percent("fail-missed", value);
}

static void take_vs(void *data, const char *unused)
{
    struct request *request = data;
    if (request->has_vs)
        refuse("--vs is given twice");
    request->has_vs = true;
}

/* Too few frames list their GL calls for an interval, so there is no comparison by call. */
#define KEY_WORD(id, word, field, traits) word,
static const char *const by_words[] = {FIPS_KEYS(KEY_WORD) "function", NULL};

static const struct fips_setting options[] = {
    {"vs", 0, FIPS_SETTING_DIVIDER, NULL, "separate the captures before from those after",
     .handle = take_vs},
    {"run", 0, FIPS_SETTING_FLAG, NULL, "BEFORE and AFTER are commands; run them in turns",
     AT(runs_commands)},
    {"time-limit", 0, FIPS_SETTING_DECIMAL, "SECONDS", "stop running them after this long (300)",
     AT(time_limit_s), .least = 0.001, .most = 1e6},
    {"fail-above", .argument = "PERCENT", .help = "exit 1 for a sure regression above this",
     .handle = take_gpu_limit},
    {"fail-stutter", .argument = "PERCENT", .help = "the same, for the slowest 1% of frames",
     .handle = take_stutter_limit},
    {"fail-missed", .argument = "PERCENT", .help = "exit 1 if so many more frames are surely late",
     .handle = take_missed_limit},
    {"fail-inconclusive", 0, FIPS_SETTING_FLAG, NULL, "exit 1 also if those cannot judge",
     AT(limits.fail_inconclusive)},
    {FIPS_TARGET_OPTION(selection.target_fps)},
    {FORMAT_OPTION(format, format_words)},
    {"by", 0, FIPS_SETTING_WORD, "KEY", "", AT(by), .words = by_words},
    {"scene", 0, FIPS_SETTING_STRING, "SCENE", "a number, a mark, main (the default), or all",
     AT(scene)},
    {"start", 0, FIPS_SETTING_INTEGER, "N", NULL, AT(selection.start), .most = UINT32_MAX},
    {"end", 0, FIPS_SETTING_INTEGER, "N", "compare frames from N, and up to but not N",
     AT(selection.end), .least = 1, .most = UINT32_MAX},
    {"output", 'o', FIPS_SETTING_STRING, "FILE", "write there; .json and .md choose the format",
     AT(output)},
    {"verbose", 'v', FIPS_SETTING_FLAG, NULL, "show every row, even those under 1%", AT(verbose)},
    {0},
};

static void parse_request(struct request *request, int argc, char **argv)
{
    *request = (struct request){.format = FORMAT_UNSTATED, .limits = {-1, -1, -1}};
    for (int i = command_parse(&diff_command, argc, argv, request); i < argc; i++)
        take_operand(request, argv[i]);
    struct list *operands = &request->operands;
    if (!request->has_vs && operands->count == SIDE_COUNT)
        operands->before_count = 1;
    if (request->runs_commands && (operands->count != SIDE_COUNT || operands->before_count != 1))
        refuse("--run takes two commands, each in quotes; see 'fips diff --help'");
    if (!operands->before_count || operands->before_count == operands->count)
        refuse("diff takes two captures, or two lists parted by --vs; see "
               "'fips diff --help'");
    if (request->time_limit_s > 0 && !request->runs_commands)
        refuse("--time-limit needs --run");
    const struct limits *limits = &request->limits;
    if (limits->fail_inconclusive && limits->gpu_percent < 0 && limits->stutter_percent < 0 &&
        limits->missed_percent < 0)
        refuse("--fail-inconclusive needs --fail-above, --fail-stutter or --fail-missed");
    if (!request->scene && (request->selection.start || request->selection.end))
        request->scene = "all";
}

static enum format format_for(const struct request *request)
{
    if (request->format != FORMAT_UNSTATED)
        return request->format;
    for (int i = 0; request->output && format_suffixes[i]; i++)
        if (ends_with(request->output, format_suffixes[i]))
            return i;
    return FORMAT_TEXT;
}

/* Each capture is read twice: for its scenes, and then for the frames chosen. */
static bool load(struct samples *samples, const struct request *request, const struct list *paths,
                 char *const *names)
{
    size_t count = paths->count, loaded = 0;
    struct capture *captures = must(calloc(count + 1, sizeof *captures));
    struct selection *selections = must(calloc(count + 1, sizeof *selections));
    struct capture_options frames = request->selection;
    frames.will_reload = true;
    while (loaded < count && capture_load(&captures[loaded], paths->all[loaded], &frames))
        loaded++;
    bool ok =
        loaded == count && selections_find(selections, captures, names, count, request->scene);
    for (size_t i = 0; i < loaded; i++) {
        struct symbols *symbols = symbols_create();
        struct fips_view view = symbols_view(symbols, request->by);
        samples[i].selection = selections[i];
        /* A build that has lost its rate altogether no longer shows what that was. */
        double target_fps = request->selection.target_fps, first_ms = samples->pacing.period_ms;
        if (target_fps <= 0 && list_side(paths, i) == AFTER && first_ms > 0)
            target_fps = 1000 / first_ms;
        ok = ok && samples_load(&samples[i], &captures[i], &view, target_fps);
        symbols_destroy(symbols);
        capture_free(&captures[i]);
    }
    free(selections);
    free(captures);
    return ok;
}

/* A comparison with the samples that it refers to. */
struct result {
    struct samples *captures;
    struct comparison comparison;
};

/* Messages call the captures by `names`. False after a complaint. Free the result either way. */
static bool compare(struct result *result, const struct request *request, const struct list *paths,
                    char *const *names, int look)
{
    result->captures = must(calloc(paths->count + 1, sizeof *result->captures));
    result->comparison =
        (struct comparison){.captures = result->captures,
                            .counts = {paths->before_count, paths->count - paths->before_count},
                            .by = request->by,
                            .limits = request->limits,
                            .look = look,
                            .shows_all_rows = request->verbose};
    if (!load(result->captures, request, paths, names))
        return false;
    comparison_match(&result->comparison);
    comparison_measure(&result->comparison);
    comparison_judge(&result->comparison);
    comparison_gate(&result->comparison);
    comparison_compare_functions(&result->comparison);
    return true;
}

static void result_free(struct result *result)
{
    comparison_free(&result->comparison);
    for (size_t i = 0; i < comparison_capture_count(&result->comparison); i++)
        samples_free(&result->captures[i]);
    free(result->captures);
    *result = (struct result){0};
}

/* Returns the exit status. */
static int write_comparison(const struct request *request, const struct comparison *comparison)
{
    FILE *out = output_open(request->output);
    if (out)
        printers[format_for(request)](comparison, out);
    if (!out || !output_close(out, request->output))
        return EXIT_ERROR;
    return comparison->fails ? EXIT_REGRESSION : EXIT_SUCCESS;
}

static int diff_captures(const struct request *request)
{
    struct list paths = {0};
    for (size_t i = 0; i < request->operands.count; i++)
        add_captures(&paths, list_side(&request->operands, i), request->operands.all[i]);
    size_t dashes = 0;
    for (size_t i = 0; i < paths.count; i++) {
        if (would_replace(request->output, paths.all[i]))
            refuse("cannot write %s: it, or its .old, is a capture being read",
                   request->output ? request->output : "-");
        dashes += is_dash(paths.all[i]);
    }
    if (dashes > 1)
        refuse("only one capture can come from standard input");

    struct result result;
    int status = compare(&result, request, &paths, paths.all, 0)
                     ? write_comparison(request, &result.comparison)
                     : EXIT_ERROR;
    result_free(&result);
    list_free(&paths);
    return status;
}

static bool compare_turns(struct result *result, const struct request *request,
                          const struct turns *turns, int look)
{
    struct list paths = {0}, names = {0};
    for (enum side side = BEFORE; side < SIDE_COUNT; side++) {
        for (size_t round = 0; round < turns->rounds; round++) {
            list_add(&paths, side, turns_path(turns, side, round));
            list_add(&names, side, format_string("%s", turns_name(side)));
        }
    }
    bool ok = compare(result, request, &paths, names.all, look);
    list_free(&paths);
    list_free(&names);
    return ok;
}

static enum stop why_stop(const struct comparison *comparison, const struct turns *turns)
{
    if (turns->stop == STOP_INTERRUPTED)
        return STOP_INTERRUPTED;
    if (comparison->gate == GATE_FAILED ||
        (comparison->gate != GATE_INCONCLUSIVE && comparison->verdict != VERDICT_INCONCLUSIVE))
        return STOP_SURE;
    return turns->rounds >= MOST_ROUNDS ? STOP_RUN_LIMIT : turns->stop;
}

/* So that a mistyped name does not cost minutes of runs. */
static void check_output(const char *path)
{
    if (!path || is_dash(path) || access(path, W_OK) == 0)
        return;
    char *copy = must(strdup(path));
    if (errno != ENOENT || access(dirname(copy), W_OK) < 0)
        refuse("cannot write %s: %s", path, strerror(errno));
    free(copy);
}

static int diff_commands(const struct request *request)
{
    check_output(request->output);
    struct turns turns = {.commands = {request->operands.all[BEFORE], request->operands.all[AFTER]},
                          .by = request->by,
                          .limit_s = request->time_limit_s > 0 ? request->time_limit_s
                                                               : USUAL_TIME_LIMIT_S};
    if (!turns_begin(&turns))
        return EXIT_ERROR;
    struct result result = {0};
    bool ok = true;
    for (int look = 1; ok && !result.comparison.stop; look++) {
        result_free(&result);
        ok = turns_run(&turns, (size_t)FIRST_ROUNDS << (look - 1)) &&
             compare_turns(&result, request, &turns, look);
        result.comparison.stop = why_stop(&result.comparison, &turns);
        if (ok && !result.comparison.stop && isatty(STDERR_FILENO))
            complain("not sure after %zu runs of each; Ctrl-C shows the result so far",
                     turns.rounds);
    }
    turns_end(&turns);
    int status = ok ? write_comparison(request, &result.comparison) : EXIT_ERROR;
    result_free(&result);
    /* A script must not take an interrupted comparison for one that passed. */
    if (turns.signal)
        raise(turns.signal);
    return turns.signal ? EXIT_ERROR : status;
}

static int run(int argc, char **argv)
{
    struct request request;
    parse_request(&request, argc, argv);
    int status = request.runs_commands ? diff_commands(&request) : diff_captures(&request);
    list_free(&request.operands);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .arguments = "BEFORE AFTER",
    .summary = "say what got slower or faster",
    .usage = "Usage: fips diff BEFORE AFTER [OPTIONS]\n"
             "       fips diff BEFORE... --vs AFTER... [OPTIONS]\n"
             "       fips diff --run 'COMMAND' 'COMMAND' [OPTIONS]\n\n"
             "Says what got slower or faster between captures made with fips -o.\n"
             "A folder stands for its *.jsonl, *.jsonl.gz and *.jsonl.zst; - is stdin.\n",
    .help_indent = 30,
    .options = options,
    .operands = MANY_FILES,
    .take_operand = take_operand,
    .run = run,
};
