/* fips report CAPTURE */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "capture/capture.h"
#include "cli.h"
#include "report/csv.h"
#include "report/formats.h"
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

static const char usage[] =
    "Usage: fips report CAPTURE [OPTIONS]\n\n"
    "Prints the whole-run report of a capture made with fips -o.\n\n"
    "  -f, --format FORMAT   text (the default), json, csv, folded, trace or html\n"
    "      --by KEY          what a row is: op (the default), group, pass or site\n"
    "      --per-frame       with csv, a line for each frame instead of each row\n"
    "      --start N         leave out the frames before N\n"
    "      --end N           leave out frame N and those after it\n"
    "      --pid PID         leave out all other processes\n"
    "      --shader NAME     print a program's sources, by label, hash or number\n"
    "  -o, --output FILE     write there; its extension chooses the format\n"
    "  -h, --help            show this\n";

static const uint64_t last_frame = 1e15;

struct request {
    const char *input, *output, *shader;
    enum fips_by by;
    int format; /* -1 until it is chosen */
    bool per_frame;
    struct capture_options selection;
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

/* NULL if nothing is. */
static const char *what_is_wrong(const struct request *request)
{
    struct stat input;
    if (request->per_frame && request->format != CSV_FRAMES)
        return "--per-frame needs --format csv";
    if (request->selection.end && request->selection.end <= request->selection.start)
        return "--end must be past --start";
    if (writers[request->format].replay && stat(request->input, &input) == 0 &&
        !S_ISREG(input.st_mode))
        return "this format reads the capture twice, so it needs a regular file, not a pipe";
    return NULL;
}

static struct request parse_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"output", required_argument, NULL, 'o'},
        {"by", required_argument, NULL, 'b'},     {"shader", required_argument, NULL, 's'},
        {"start", required_argument, NULL, 'S'},  {"end", required_argument, NULL, 'E'},
        {"pid", required_argument, NULL, 'P'},    {"per-frame", no_argument, NULL, 'F'},
        {"help", no_argument, NULL, 'h'},         {0}};
    struct request request = {.format = -1};
    for (int code; (code = getopt_long(argc, argv, ":f:o:h", options, NULL)) != -1;) {
        switch (code) {
        case 'f':
            request.format = parse_word("--format", optarg, format_words);
            break;
        case 'S':
            request.selection.start = parse_whole_number("--start", optarg, 0, last_frame);
            break;
        case 'E':
            request.selection.end = parse_whole_number("--end", optarg, 1, last_frame);
            break;
        case 'P':
            request.selection.pid = (uint32_t)parse_whole_number("--pid", optarg, 1, UINT32_MAX);
            break;
        case 'F':
            request.per_frame = true;
            break;
        case 'b':
            request.by = parse_word("--by", optarg, fips_by_words);
            break;
        case 's':
            request.shader = optarg;
            break;
        case 'o':
            request.output = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            complain_about_option(code, argv, "fips report");
            exit(EXIT_ERROR);
        }
    }
    if (argc - optind != 1) {
        complain("report takes one capture; see 'fips report --help'");
        exit(EXIT_ERROR);
    }
    request.input = argv[optind];
    if (request.output && is_same_file(request.input, request.output)) {
        complain("cannot write %s: it is the capture being read", request.output);
        exit(EXIT_ERROR);
    }
    if (request.format < 0)
        request.format = format_of_file(request.output);
    if (request.format == CSV && request.per_frame)
        request.format = CSV_FRAMES;
    if (what_is_wrong(&request)) {
        complain("%s", what_is_wrong(&request));
        exit(EXIT_ERROR);
    }
    return request;
}

static bool write_report(const struct request *request, const struct report *report)
{
    struct fips_text sources = {0};
    if (request->shader && !report_shader(report, request->shader, &sources))
        return false;
    FILE *out = output_open(request->output);
    const struct writer *writer = &writers[request->format];
    bool read = true;
    if (out && request->shader)
        fputs(fips_text_string(&sources), out);
    else if (out && writer->print)
        writer->print(report, out);
    else if (out)
        read = writer->replay(report, request->input, out);
    fips_text_free(&sources);
    return out && output_close(out, request->output) && read;
}

int report_command(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    struct capture capture;
    if (!capture_load(&capture, request.input, &request.selection))
        return EXIT_ERROR;
    struct symbols *symbols = symbols_create();
    struct report report = {
        .capture = &capture, .symbols = symbols, .view = symbols_view(symbols, request.by)};
    struct fips_source *sources = capture_sources(&capture, &report.source_count);
    report.sources = sources;
    const struct capture_options *selection = &request.selection;
    bool misses = !report.source_count && (selection->start || selection->end || selection->pid);
    if (misses)
        complain("no frame of %s is within --start, --end and --pid", request.input);
    bool written = !misses && write_report(&request, &report);
    free(sources);
    symbols_destroy(symbols);
    capture_free(&capture);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}
