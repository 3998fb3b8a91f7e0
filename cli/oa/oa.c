/* fips oa FILE */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "oa/tally.h"
#include "output.h"

/* These are also the extensions that choose them. */
static const char *const format_words[] = {"text", "csv", "json", NULL};
static const struct oa_printer *const printers[] = {&oa_text, &oa_csv, &oa_json};

struct request {
    const char *output;
    int format; /* -1 until it is chosen */
    bool totals_only;
};

static const struct fips_setting options[] = {
    {FORMAT_OPTION(format, format_words)},
    {"totals", 't', FIPS_SETTING_FLAG, NULL,
     "print only the contexts and the total, not every pair", AT(totals_only)},
    {"output", 'o', FIPS_SETTING_STRING, "FILE", "write there; its extension chooses the format",
     AT(output)},
    {0},
};

static int format_of_file(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (int i = 0; dot && format_words[i]; i++)
        if (strcasecmp(dot + 1, format_words[i]) == 0)
            return i;
    return 0;
}

static bool print(struct oa_recording *recording, const struct request *request)
{
    FILE *out = output_open(request->output);
    if (!out)
        return false;
    oa_decode(recording, printers[request->format], !request->totals_only, out);
    return output_close(out, request->output);
}

static int run(int argc, char **argv)
{
    struct request request = {.format = -1};
    if (command_parse(&oa_command, argc, argv, &request) != argc - 1)
        refuse("oa takes one recording; see 'fips oa --help'");
    const char *path = argv[argc - 1];
    if (would_replace(request.output, path))
        refuse("cannot write %s: it, or its .old, is the recording being read",
               request.output ? request.output : "-");
    if (request.format < 0)
        request.format = format_of_file(request.output);
    struct input *input = input_open(path, INPUT_BINARY);
    if (!input)
        return EXIT_ERROR;
    struct oa_recording *recording = oa_recording_open(input);
    /* The output is opened only for a valid recording, so that a bad one overwrites nothing. */
    bool succeeded = !recording->error && print(recording, &request) && !recording->error;
    if (recording->error)
        complain("%s: %s", input->name, recording->error);
    oa_recording_free(recording);
    input_close(input);
    return succeeded ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command oa_command = {
    .name = "oa",
    .arguments = "FILE [OPTIONS]",
    .summary = "decode an Intel OA recording",
    .usage = "Usage: fips oa FILE [OPTIONS]\n\n"
             "Decodes Intel GPU counters recorded by i915-perf-recorder: how far each advanced\n"
             "between reports, in each hardware context and in total. FILE may be - for stdin.\n",
    .options = options,
    .operands = ONE_FILE,
    .run = run,
};
