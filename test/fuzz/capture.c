/* A libFuzzer target: any bytes as a capture, through the reports and a comparison. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture/frame_record.h"
#include "cli.h"
#include "diff/formats.h"
#include "report/csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* Whatever the scanner accepts, jansson must accept with the same result. */
static void compare_decoders(const char *line, size_t length)
{
    static struct frame_record scanned, decoded;
    if (!frame_record_scan(&scanned, line, length))
        return;
    json_t *object = json_loadb(line, length, 0, NULL);
    require(object && frame_record_decode(&decoded, object));
    json_decref(object);
    decoded.frame.cells = scanned.cells;
    decoded.frame.spans = scanned.spans;
    decoded.frame.readings = scanned.readings;
    decoded.frame.cpu_cells = scanned.cpu_cells;
    /* Both were cleared bytewise, so their padding is equal too. */
    require(!memcmp((char *)&scanned, (char *)&decoded, offsetof(struct frame_record, cells)));
    for (size_t i = 0; i < scanned.frame.cell_count; i++)
        require(!memcmp(&scanned.cells[i], &decoded.cells[i],
                        offsetof(struct fips_cell, row) + sizeof scanned.cells[i].row));
    require(
        !memcmp(scanned.spans, decoded.spans, scanned.frame.span_count * sizeof *scanned.spans));
    require(!memcmp(scanned.cpu_cells, decoded.cpu_cells,
                    scanned.frame.cpu_cell_count * sizeof *scanned.cpu_cells));
    for (size_t i = 0; i < scanned.frame.reading_count; i++)
        require(scanned.readings[i].row == decoded.readings[i].row &&
                scanned.readings[i].value == decoded.readings[i].value);
}

static void check_json(const struct report *report)
{
    char *text;
    size_t length;
    FILE *out = must(open_memstream(&text, &length));
    report_json(report, out);
    fclose(out);
    json_t *root = json_loadb(text, length, 0, NULL);
    require(json_is_array(json_object_get(root, "rows")) && json_object_get(root, "frames"));
    json_decref(root);
    free(text);
}

/* Sites keep their offsets for names: the paths in a capture are not opened. */
static void print_reports(const struct capture *capture, const char *path, enum fips_by by,
                          FILE *out)
{
    struct report report = {.capture = capture, .view = {.by = by}};
    struct fips_source *sources = capture_sources(capture, &report.source_count);
    report.sources = sources;
    report_text(&report, out);
    check_json(&report);
    report_csv_rows(&report, out);
    if (by >= FIPS_KEY_COUNT)
        report_folded(&report, out);
    if (by == FIPS_BY_GROUP)
        require(report_csv_frames(&report, path, out));
    free(sources);
}

/* The main scene against the whole run. */
static void print_comparison(const struct capture *capture, char *path, enum fips_by by, FILE *out)
{
    struct samples captures[SIDE_COUNT] = {0};
    struct fips_view view = {.by = by};
    if (selections_find(&captures[BEFORE].selection, capture, &path, 1, NULL) &&
        selections_find(&captures[AFTER].selection, capture, &path, 1, "all") &&
        samples_load(&captures[BEFORE], capture, &view, 0) &&
        samples_load(&captures[AFTER], capture, &view, 0)) {
        struct comparison comparison = {.captures = captures, .counts = {1, 1}, .by = by};
        comparison_match(&comparison);
        comparison_measure(&comparison);
        comparison_judge(&comparison);
        comparison_gate(&comparison);
        comparison_compare_functions(&comparison);
        diff_text(&comparison, out);
        diff_markdown(&comparison, out);
        diff_json(&comparison, out);
        comparison_free(&comparison);
    }
    samples_free(&captures[BEFORE]);
    samples_free(&captures[AFTER]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *end = (const char *)data + size;
    for (const char *line = (const char *)data, *stop; line < end; line = stop + (stop < end)) {
        stop = memchr(line, '\n', (size_t)(end - line));
        stop = stop ? stop : end;
        compare_decoders(line, (size_t)(stop - line));
    }

    int fd = memfd_create("capture", 0);
    require(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    char *path = format_string("/proc/self/fd/%d", fd);
    FILE *out = must(fopen("/dev/null", "we"));
    struct capture capture;
    if (capture_load(&capture, path, NULL)) {
        /* One view for each input keeps it quick. */
        enum fips_by by = size % (FIPS_BY_CALL + 1);
        print_reports(&capture, path, by, out);
        print_comparison(&capture, path, FIPS_MIN(by, FIPS_BY_FUNCTION), out);
        capture_free(&capture);
    }
    fclose(out);
    free(path);
    close(fd);
    return 0;
}
