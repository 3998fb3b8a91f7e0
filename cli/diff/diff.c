/* fips diff BEFORE AFTER */
#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "diff/formats.h"
#include "output.h"
#include "runtime/old_file.h"
#include "symbols/symbols.h"

enum {
    EXIT_REGRESSION = 1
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

struct request {
    char **paths;
    size_t path_count, argument_count;
    size_t before_count; /* paths before --vs, or without it those of the first argument */
    bool has_vs;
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

static void add_path(struct request *request, char *path)
{
    request->paths = must(reallocarray(request->paths, request->path_count + 1, sizeof path));
    request->paths[request->path_count++] = path;
}

static void add_argument(void *data, const char *path)
{
    struct request *request = data;
    struct dirent **entries = NULL;
    int count = is_dash(path) ? -1 : scandir(path, &entries, is_capture_name, alphasort);
    if (!count)
        refuse("%s is a folder with no *.jsonl captures in it", path);
    if (count < 0)
        add_path(request, format_string("%s", path));
    for (int i = 0; i < count; i++) {
        add_path(request, format_string("%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    if (!request->argument_count++ && !request->has_vs)
        request->before_count = request->path_count;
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

static void take_vs(void *data, const char *unused)
{
    struct request *request = data;
    if (request->has_vs)
        refuse("--vs is given twice");
    request->has_vs = true;
    request->before_count = request->path_count;
}

static const struct fips_setting options[] = {
    {"vs", 0, FIPS_SETTING_DIVIDER, NULL, "separate the captures before from those after",
     .handle = take_vs},
    {"fail-above", .argument = "PERCENT", .help = "exit 1 for a sure regression above this",
     .handle = take_gpu_limit},
    {"fail-stutter", .argument = "PERCENT", .help = "the same, for the slowest 1% of frames",
     .handle = take_stutter_limit},
    {"fail-inconclusive", 0, FIPS_SETTING_FLAG, NULL, "exit 1 also if those two cannot judge",
     AT(limits.fail_inconclusive)},
    {FORMAT_OPTION(format, format_words)},
    {"by", 0, FIPS_SETTING_WORD, "KEY", "rows are by ", AT(by), .words = fips_by_words},
    {"scene", 0, FIPS_SETTING_STRING, "SCENE", "a number, a mark, main (the default), or all",
     AT(scene)},
    {"start", 0, FIPS_SETTING_INTEGER, "N", NULL, AT(selection.start), .most = UINT32_MAX},
    {"end", 0, FIPS_SETTING_INTEGER, "N", "compare frames from N, and up to but not N",
     AT(selection.end), .least = 1, .most = UINT32_MAX},
    {"output", 'o', FIPS_SETTING_STRING, "FILE", "write there; .json and .md choose the format",
     AT(output)},
    {0},
};

static void parse_request(struct request *request, int argc, char **argv)
{
    *request = (struct request){.format = FORMAT_UNSTATED, .limits = {-1, -1}};
    for (int i = command_parse(&diff_command, argc, argv, request); i < argc; i++)
        add_argument(request, argv[i]);
    if (!request->before_count || request->before_count == request->path_count ||
        (!request->has_vs && request->argument_count != 2))
        refuse("diff takes two captures, or two lists parted by --vs; see "
               "'fips diff --help'");
    const struct limits *limits = &request->limits;
    if (limits->fail_inconclusive && limits->gpu_percent < 0 && limits->stutter_percent < 0)
        refuse("--fail-inconclusive needs --fail-above or --fail-stutter");
    if (!request->scene && (request->selection.start || request->selection.end))
        request->scene = "all";
    size_t dashes = 0;
    for (size_t i = 0; i < request->path_count; i++) {
        if (would_replace(request->output, request->paths[i]))
            refuse("cannot write %s: it, or its .old, is a capture being read",
                   request->output ? request->output : "-");
        dashes += is_dash(request->paths[i]);
    }
    if (dashes > 1)
        refuse("only one capture can come from standard input");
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

static bool write_comparison(const struct request *request, const struct comparison *comparison)
{
    FILE *out = output_open(request->output);
    if (out)
        printers[format_for(request)](comparison, out);
    return out && output_close(out, request->output);
}

static int compare(const struct request *request, const struct samples *captures)
{
    struct comparison comparison = {
        .captures = captures,
        .counts = {request->before_count, request->path_count - request->before_count},
        .by = request->by,
        .limits = request->limits};
    comparison_match(&comparison);
    comparison_measure(&comparison);
    comparison_judge(&comparison);
    comparison_gate(&comparison);
    bool written = write_comparison(request, &comparison);
    comparison_free(&comparison);
    return !written ? EXIT_ERROR : comparison.fails ? EXIT_REGRESSION : EXIT_SUCCESS;
}

/* Each capture is read twice: for its scenes, and then for the frames chosen. */
static bool load(struct samples *samples, const struct request *request)
{
    size_t count = request->path_count, loaded = 0;
    struct capture *captures = must(calloc(count + 1, sizeof *captures));
    struct selection *selections = must(calloc(count + 1, sizeof *selections));
    struct capture_options frames = request->selection;
    frames.will_reload = true;
    while (loaded < count && capture_load(&captures[loaded], request->paths[loaded], &frames))
        loaded++;
    bool ok = loaded == count &&
              selections_find(selections, captures, request->paths, count, request->scene);
    for (size_t i = 0; i < loaded; i++) {
        struct symbols *symbols = symbols_create();
        struct fips_view view = symbols_view(symbols, request->by);
        samples[i].selection = selections[i];
        ok = ok && samples_load(&samples[i], &captures[i], &view);
        symbols_destroy(symbols);
        capture_free(&captures[i]);
    }
    free(selections);
    free(captures);
    return ok;
}

static int run(int argc, char **argv)
{
    struct request request;
    parse_request(&request, argc, argv);
    struct samples *captures = must(calloc(request.path_count + 1, sizeof *captures));
    int status = load(captures, &request) ? compare(&request, captures) : EXIT_ERROR;
    for (size_t i = 0; i < request.path_count; i++) {
        samples_free(&captures[i]);
        free(request.paths[i]);
    }
    free(captures);
    free(request.paths);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .arguments = "BEFORE AFTER",
    .summary = "say what got slower or faster",
    .usage = "Usage: fips diff BEFORE AFTER [OPTIONS]\n"
             "       fips diff BEFORE... --vs AFTER... [OPTIONS]\n\n"
             "Says what got slower or faster between captures made with fips -o.\n"
             "A folder stands for its *.jsonl, *.jsonl.gz and *.jsonl.zst; - is stdin.\n",
    .help_indent = 30,
    .options = options,
    .operands = MANY_FILES,
    .take_operand = add_argument,
    .run = run,
};
