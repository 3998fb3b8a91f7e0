/* fips report CAPTURE */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "capture/capture.h"
#include "command.h"
#include "command_line.h"
#include "output.h"
#include "report/csv.h"
#include "report/formats.h"
#include "report/scenes.h"
#include "symbols/symbols.h"

enum format {
    TEXT,
    JSON,
    CSV,
    FOLDED,
    TRACE,
    HTML,
    CSV_FRAMES
};
static const char *const format_words[] = {"text", "json", "csv", "folded", "trace", "html", NULL};

static const struct writer {
    const char *extension; /* the last that matches is taken */
    void (*print)(const struct report *report, FILE *out);
    bool (*replay)(const struct report *report, const char *path, FILE *out);
} writers[] = {
    [TEXT] = {".txt", .print = report_text},
    [JSON] = {".json", .print = report_json},
    [CSV] = {".csv", .print = report_csv_rows},
    [FOLDED] = {".folded", .print = report_folded},
    [TRACE] = {".trace.json", .replay = report_trace},
    [HTML] = {".html", .replay = report_html},
    [CSV_FRAMES] = {.replay = report_csv_frames},
};

struct request {
    const char *input, *output, *shader, *scene;
    int by;
    int format; /* -1 until it is chosen */
    bool per_frame;
    struct capture_options selection;
};

static const struct fips_setting options[] = {
    {FORMAT_OPTION(format, format_words)},
    {BY_OPTION(by, fips_by_words)},
    {"per-frame", 0, FIPS_SETTING_FLAG, NULL, "with csv, a line for each frame instead of each row",
     AT(per_frame)},
    {"start", 0, FIPS_SETTING_INTEGER, "N", "leave out the frames before N", AT(selection.start),
     .most = 1e15},
    {"end", 0, FIPS_SETTING_INTEGER, "N", "leave out frame N and those after it", AT(selection.end),
     .least = 1, .most = 1e15},
    {FIPS_TARGET_OPTION(selection.target_fps)},
    {"scene", 0, FIPS_SETTING_STRING, "SCENE", "only that scene: its number, its mark, or main",
     AT(scene)},
    {PID_OPTION(selection.pid, "leave out all other processes")},
    {"shader", 0, FIPS_SETTING_STRING, "NAME", "print a shader's sources, by any of its names",
     AT(shader)},
    {"output", 'o', FIPS_SETTING_STRING, "FILE", "write there; its extension chooses the format",
     AT(output)},
    {0},
};

static enum format format_of_file(const char *path)
{
    enum format format = TEXT;
    for (int i = 0; path && format_words[i]; i++) {
        size_t length = strlen(writers[i].extension);
        if (strlen(path) >= length &&
            strcasecmp(path + strlen(path) - length, writers[i].extension) == 0)
            format = i;
    }
    return format;
}

static struct request parse_request(int argc, char **argv)
{
    struct request request = {.format = -1};
    if (command_parse(&report_command, argc, argv, &request) != argc - 1)
        refuse("report takes one capture; see 'fips report --help'");
    request.input = argv[argc - 1];
    if (would_replace(request.output, request.input))
        refuse("cannot write %s: it, or its .old, is the capture being read",
               request.output ? request.output : "-");
    if (request.format < 0)
        request.format = format_of_file(request.output);
    if (request.per_frame && request.format != CSV)
        refuse("--per-frame needs --format csv");
    if (request.per_frame)
        request.format = CSV_FRAMES;
    if (request.selection.end && request.selection.end <= request.selection.start)
        refuse("--end must be past --start");
    request.selection.will_reload = writers[request.format].replay;
    return request;
}

/* The text report says so in a note. */
static void warn_of_no_draws(const struct request *request, const struct report *report)
{
    bool has_draws = false;
    for (size_t i = 0; i < report->source_count; i++)
        has_draws |= fips_catalog_has_key(report->sources[i].catalog, FIPS_BY_DRAW);
    if (request->by == FIPS_BY_DRAW && request->format != TEXT && !has_draws)
        complain("warning: %s", fips_keys[FIPS_BY_DRAW].absence_note);
}

static bool write_report(const struct request *request, const struct report *report)
{
    struct fips_text sources = {0};
    if (request->shader && !report_shader(report, request->shader, &sources))
        return false;
    warn_of_no_draws(request, report);
    FILE *out = output_open(request->output);
    const struct writer *writer = &writers[request->format];
    bool read = true;
    if (out && request->shader)
        fputs(fips_text_string(&sources), out);
    else if (out && writer->print)
        writer->print(report, out);
    else if (out)
        read = writer->replay(report, report->capture->name, out);
    fips_text_free(&sources);
    return out && output_close(out, request->output) && read;
}

static struct fips_command_words find_words(const struct request *request)
{
    const struct capture_options *selection = &request->selection;
    struct fips_command_words words = {0};
    fips_command_words_set_capture(&words, request->input);
    if (words.capture.length)
        command_line_recall(request->input, request->format == HTML, &words);
    if (selection->start)
        fips_text_format(&words.selection, " --start %" PRIu64, selection->start);
    if (selection->end)
        fips_text_format(&words.selection, " --end %" PRIu64, selection->end);
    if (selection->pid)
        fips_text_format(&words.selection, " --pid %" PRIu64, selection->pid);
    if (selection->target_fps > 0)
        fips_text_format(&words.selection, " --target %g", selection->target_fps);
    if (request->scene) {
        fips_text_add(&words.selection, " --scene ");
        fips_text_shell_word(&words.selection, request->scene);
    }
    return words;
}

static int run(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    struct capture capture;
    if (!capture_load(&capture, request.input, &request.selection))
        return EXIT_ERROR;
    struct symbols *symbols = symbols_create();
    struct report report = {.capture = &capture,
                            .symbols = symbols,
                            .view = symbols_view(symbols, request.by),
                            .words = find_words(&request)};
    struct fips_source *sources = capture_sources(&capture, &report.source_count);
    report.sources = sources;
    const struct capture_options *selection = &request.selection;
    bool misses = !report.source_count && (selection->start || selection->end || selection->pid);
    if (misses)
        complain("no frame of %s is within --start, --end and --pid", capture.name);
    struct run_scene scene;
    if (request.scene && !misses &&
        !(misses =
              !scenes_select(&scene, sources, report.source_count, request.scene, capture.name))) {
        report.sources = &scene.source;
        report.source_count = 1;
        /* For the formats that read the capture again. */
        capture.options.start = scene.scene.start;
        capture.options.end = scene.scene.end;
    }
    bool written = !misses && write_report(&request, &report);
    free(sources);
    fips_command_words_free(&report.words);
    symbols_destroy(symbols);
    capture_free(&capture);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command report_command = {
    .name = "report",
    .arguments = "CAPTURE [OPTIONS]",
    .summary = "print a capture made with -o",
    .usage = "Usage: fips report CAPTURE [OPTIONS]\n\n"
             "Prints the whole-run report of a capture made with fips -o.\n"
             "It may be compressed with gzip or zstd; - is standard input.\n",
    .options = options,
    .operands = ONE_FILE,
    .run = run,
};
