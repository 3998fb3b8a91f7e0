#include "capture/capture.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "capture/lines.h"
#include "capture/records.h"
#include "cli.h"

enum {
    DAMAGED_LINES_SHOWN = 3
};

/* False after a complaint. */
static bool check_header(json_t *header, const char *name)
{
    const char *type = json_string_value(json_object_get(header, "type"));
    json_int_t version = json_integer_value(json_object_get(header, "version"));
    if (!type || strcmp(type, "capture") != 0 || version < 1)
        complain("%s is not a fips capture", name);
    else if (version > FIPS_CAPTURE_VERSION)
        complain("%s has capture format version %lld; this fips reads up to %d, so use a newer one",
                 name, (long long)version, FIPS_CAPTURE_VERSION);
    else
        return true;
    return false;
}

static bool read_lines(struct capture *capture, struct lines *lines, const char *name)
{
    unsigned long records = 0, damaged = 0;
    for (; lines_next(lines); records++) {
        json_error_t error;
        json_t *record = json_loadb(lines->text, lines->length, 0, &error);
        bool is_header = !records || record_is_header(record);
        struct record_fault fault = {.why = record ? NULL : error.text};
        if (is_header)
            fault.fatal = !check_header(record, name);
        else if (record)
            fault = record_apply(capture, record);
        json_decref(record);

        if (capture->options.quiet && !fault.fatal)
            continue;
        if (fault.fatal && !is_header)
            complain("%s:%lu: %s", name, lines->number, fault.why);
        else if (!fault.fatal && fault.why && lines->is_cut)
            complain("warning: %s is cut short; its last line is left out", name);
        else if (!fault.fatal && fault.why && damaged++ < DAMAGED_LINES_SHOWN)
            complain("warning: %s:%lu: skipping a damaged record: %s", name, lines->number,
                     fault.why);
        if (fault.fatal)
            return false;
    }
    if (damaged > DAMAGED_LINES_SHOWN)
        complain("warning: %s: skipped %lu damaged records in all", name, damaged);
    if (ferror(lines->file))
        complain("cannot read %s: %s", name, strerror(errno));
    else if (lines->too_long)
        complain("%s:%lu: the line is longer than the limit of %d MiB", name, lines->number + 1,
                 MAX_LINE_BYTES >> 20);
    else if (!records)
        complain("%s is empty", name);
    else
        return true;
    return false;
}

bool capture_read(struct capture *capture, FILE *file, const char *name,
                  const struct capture_options *options)
{
    *capture = (struct capture){.processes = must(calloc(MAX_CAPTURE_PROCESSES, sizeof(void *)))};
    if (options)
        capture->options = *options;
    struct lines lines;
    lines_init(&lines, file);
    bool read = read_lines(capture, &lines, name);
    lines_free(&lines);
    if (!read)
        capture_free(capture);
    return read;
}

bool capture_load(struct capture *capture, const char *path, const struct capture_options *options)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        complain("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    bool read = capture_read(capture, file, path, options);
    fclose(file);
    return read;
}

void capture_free(struct capture *capture)
{
    for (size_t i = 0; i < capture->process_count; i++)
        fips_pages_destroy(capture->processes[i], sizeof *capture->processes[i]);
    free(capture->processes);
    fips_map_clear(&capture->streams, NULL);
    fips_map_clear(&capture->sources, free);
}

struct fips_source *capture_sources(const struct capture *capture, size_t *count)
{
    struct fips_source *sources = must(calloc(capture->process_count + 1, sizeof *sources));
    *count = 0;
    for (size_t i = 0; i < capture->process_count; i++)
        if (capture->processes[i]->run.totals.sums.frames)
            sources[(*count)++] = (struct fips_source){&capture->processes[i]->run.catalog,
                                                       &capture->processes[i]->run.totals};
    return sources;
}
