/* fips oa FILE */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "oa/tally.h"

/* These are also the extensions that choose them. */
static const char *const format_words[] = {"text", "csv", "json", NULL};
static const struct oa_printer *const printers[] = {&oa_text, &oa_csv, &oa_json};

static const char usage[] =
    "Usage: fips oa FILE [OPTIONS]\n\n"
    "Decodes Intel GPU counters recorded by i915-perf-recorder: how far each advanced\n"
    "between reports, in each hardware context and in total. FILE may be - for stdin.\n\n"
    "  -f, --format FORMAT   text (the default), csv or json\n"
    "  -t, --totals          print only the contexts and the total, not every pair\n"
    "  -o, --output FILE     write there; its extension chooses the format\n"
    "  -h, --help            show this\n";

struct request {
    const char *input, *output;
    const struct oa_printer *printer;
    bool reads_stdin, totals_only;
};

static const struct oa_printer *printer_of_file(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < FIPS_COUNT(printers); i++)
        if (strcasecmp(dot + 1, format_words[i]) == 0)
            return printers[i];
    return &oa_text;
}

static struct request parse_request(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"totals", no_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {0};
    for (int code; (code = getopt_long(argc, argv, ":f:o:th", options, NULL)) != -1;) {
        switch (code) {
        case 'f':
            request.printer = printers[parse_word("--format", optarg, format_words)];
            break;
        case 'o':
            request.output = optarg;
            break;
        case 't':
            request.totals_only = true;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            complain_about_option(code, argv, "fips oa");
            exit(EXIT_ERROR);
        }
    }
    if (argc - optind != 1) {
        complain("oa takes one recording; see 'fips oa --help'");
        exit(EXIT_ERROR);
    }
    request.reads_stdin = strcmp(argv[optind], "-") == 0;
    request.input = request.reads_stdin ? "/dev/stdin" : argv[optind];
    if (request.output && is_same_file(request.input, request.output)) {
        complain("cannot write %s: it is the recording being read", request.output);
        exit(EXIT_ERROR);
    }
    if (!request.printer)
        request.printer = printer_of_file(request.output);
    return request;
}

static bool print(struct oa_recording *recording, const struct request *request)
{
    FILE *out = output_open(request->output);
    if (!out)
        return false;
    oa_decode(recording, request->printer, !request->totals_only, out);
    return output_close(out, request->output);
}

int oa_command(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    FILE *in = request.reads_stdin ? stdin : fopen(request.input, "re");
    if (!in) {
        complain("cannot read %s: %s", request.input, strerror(errno));
        return EXIT_ERROR;
    }
    struct oa_recording *recording = oa_recording_open(in);
    /* A file that is refused must not cost the user an earlier output. */
    bool succeeded = !recording->error && print(recording, &request) && !recording->error;
    if (recording->error)
        complain("%s: %s", request.input, recording->error);
    oa_recording_free(recording);
    fclose(in);
    return succeeded ? EXIT_SUCCESS : EXIT_ERROR;
}
