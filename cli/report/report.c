/* fips report CAPTURE */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "capture/capture.h"
#include "cli.h"
#include "report/csv.h"
#include "report/formats.h"
#include "symbols/symbols.h"

static const struct format {
    const char *name;
    void (*print)(const struct report *report, FILE *out);
} formats[] = {{"text", report_text}, {"json", report_json}, {"csv", report_csv_rows}};

static const char usage[] =
    "Usage: fips report CAPTURE [OPTIONS]\n\n"
    "Prints the whole-run report of a capture made with fips -o.\n\n"
    "  -f, --format FORMAT   text (the default), json or csv\n"
    "      --per-frame       with csv, a line for each frame instead of each row\n"
    "      --by KEY          what a row is: op (the default), group, pass or site\n"
    "      --shader NAME     print a program's sources, by label, hash or number\n"
    "  -o, --output FILE     write there instead of to stdout\n"
    "  -h, --help            show this\n";

struct request {
    const char *input, *output, *shader;
    enum fips_by by;
    bool per_frame;
    const struct format *format;
};

static const struct format *find_format(const char *name)
{
    for (size_t i = 0; i < FIPS_COUNT(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    complain("--format: '%s' is not text, json or csv", name);
    exit(EXIT_ERROR);
}

static struct request parse_request(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"by", required_argument, NULL, 'b'},
                                            {"shader", required_argument, NULL, 's'},
                                            {"per-frame", no_argument, NULL, 'F'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {.format = formats};
    for (int code; (code = getopt_long(argc, argv, ":f:o:h", options, NULL)) != -1;) {
        switch (code) {
        case 'f':
            request.format = find_format(optarg);
            break;
        case 'b':
            request.by = parse_word("--by", optarg, fips_by_words);
            break;
        case 's':
            request.shader = optarg;
            break;
        case 'F':
            request.per_frame = true;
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
    if (request.per_frame && request.format->print != report_csv_rows) {
        complain("--per-frame needs --format csv");
        exit(EXIT_ERROR);
    }
    request.input = argv[optind];
    if (request.output && is_same_file(request.input, request.output)) {
        complain("cannot write %s: it is the capture being read", request.output);
        exit(EXIT_ERROR);
    }
    return request;
}

static bool write_report(const struct request *request, const struct report *report)
{
    struct fips_text sources = {0};
    if (request->shader && !report_shader(report, request->shader, &sources))
        return false;
    FILE *out = request->output ? fopen(request->output, "we") : stdout;
    bool is_whole = true;
    if (out && request->shader)
        fputs(fips_text_string(&sources), out);
    else if (out && request->per_frame)
        is_whole = report_csv_frames(report, request->input, out);
    else if (out)
        request->format->print(report, out);
    fips_text_free(&sources);
    bool written = out && !ferror(out);
    if (out && fclose(out) != 0)
        written = false;
    if (!written)
        complain("cannot write %s: %s", request->output ? request->output : "the report",
                 strerror(errno));
    return written && is_whole;
}

int report_command(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    struct capture capture;
    if (!capture_load(&capture, request.input, NULL))
        return EXIT_ERROR;
    struct symbols *symbols = symbols_create();
    struct report report = {.capture = &capture, .view = symbols_view(symbols, request.by)};
    struct fips_source *sources = capture_sources(&capture, &report.source_count);
    report.sources = sources;
    bool written = write_report(&request, &report);
    free(sources);
    symbols_destroy(symbols);
    capture_free(&capture);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}
