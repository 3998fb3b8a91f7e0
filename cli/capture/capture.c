#include "capture/capture.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "capture/lines.h"
#include "capture/progress.h"
#include "capture/records.h"
#include "cli.h"

enum {
    DAMAGED_LINES_SHOWN = 3,
    TAR_MAGIC_AT = 257,
    MAX_NESTING = 32,
    MAX_LINE_VALUES = 600000 /* the fullest frame has about 560,000 */
};

struct capture_reader {
    struct capture *capture;
    const char *name;
    const struct input *input; /* NULL for a socket */
    struct lines lines;
    struct progress progress;
    struct frame_record *frame;
    json_error_t error;
    unsigned long damaged;
    bool has_header;
};

/* jansson builds a tree many times the size of its text, so a line's depth and values are counted
 * before it is parsed. */
static const char *limit_passed(const struct lines *lines)
{
    size_t depth = 0, values = 0;
    bool in_string = false;
    for (size_t i = 0; i < lines->length; i++) {
        char byte = lines->text[i];
        if (in_string) {
            i += byte == '\\';
            in_string = byte != '"';
            continue;
        }
        bool opens = byte == '[' || byte == '{';
        in_string = byte == '"';
        depth -= depth && (byte == ']' || byte == '}');
        if (opens && ++depth > MAX_NESTING)
            return "nesting deeper than the limit of 32 levels";
        if ((opens || byte == ',') && ++values > MAX_LINE_VALUES)
            return "more than the limit of 600000 values in one line";
    }
    return NULL;
}

/* Advice for a file that may be a capture, but is compressed or otherwise encoded. */
static const char *foreign_hint(const struct lines *lines)
{
    static const struct {
        const char *magic, *hint;
    } kinds[] = {{"\xfd\x37zXZ", ": it is compressed with xz; unpack it, or use gzip or zstd"},
                 {"BZh", ": it is compressed with bzip2; unpack it, or use gzip or zstd"},
                 {"PK\x03\x04", ": it is a zip archive; unpack it"},
                 {"\xff\xfe", ": it is UTF-16; convert it to UTF-8"},
                 {"\xfe\xff", ": it is UTF-16; convert it to UTF-8"},
                 {"{", ": its first line is not a capture's header"}};
    for (size_t i = 0; i < FIPS_COUNT(kinds); i++)
        if (lines->length >= strlen(kinds[i].magic) &&
            memcmp(lines->text, kinds[i].magic, strlen(kinds[i].magic)) == 0)
            return kinds[i].hint;
    bool is_tar =
        lines->length >= TAR_MAGIC_AT + 5 && memcmp(lines->text + TAR_MAGIC_AT, "ustar", 5) == 0;
    return is_tar ? ": it is a tar archive; unpack it" : "";
}

/* False after a complaint. */
static bool check_header(struct capture_reader *reader, const json_t *header)
{
    json_int_t version = json_integer_value(json_object_get(header, "version"));
    progress_clear(&reader->progress);
    if (reader->input && reader->input->error)
        complain("cannot read %s: %s", reader->name, reader->input->error);
    else if (!record_has_type(header, "capture") || version < 1)
        complain("%s is not a fips capture%s", reader->name, foreign_hint(&reader->lines));
    else if (version > FIPS_CAPTURE_VERSION)
        complain("%s has capture format version %lld; this fips reads up to %d, so use a newer one",
                 reader->name, (long long)version, FIPS_CAPTURE_VERSION);
    else
        return true;
    return false;
}

/* Such an end has a message of its own. */
static bool ended_early(const struct capture_reader *reader)
{
    return reader->input && (reader->input->is_cut || reader->input->error);
}

/* Tells the user of the fault, if there is one. False if it is fatal. */
static bool survive(struct capture_reader *reader, struct record_fault fault)
{
    if (!fault.why)
        lines_mark_used(&reader->lines);
    if (!fault.why || (!fault.fatal && reader->capture->options.quiet))
        return true;
    /* A last line that does not even begin as a record was not cut from one. */
    bool is_cut = reader->lines.is_cut && *reader->lines.text == '{';
    progress_clear(&reader->progress);
    if (fault.fatal)
        complain("%s:%lu: %s", reader->name, reader->lines.number, fault.why);
    else if (is_cut && !ended_early(reader))
        complain("warning: %s is cut short; its last line is left out", reader->name);
    else if (!is_cut && reader->damaged++ < DAMAGED_LINES_SHOWN)
        complain("warning: %s:%lu: skipping a damaged record: %s", reader->name,
                 reader->lines.number, fault.why);
    return !fault.fatal;
}

static struct record_fault apply(struct capture_reader *reader, const json_t *record)
{
    if (!record)
        return (struct record_fault){.why = reader->error.text};
    if (!record_has_type(record, "frame"))
        return record_apply(reader->capture, record);
    if (!frame_record_decode(reader->frame, record))
        return (struct record_fault){.why = "a frame has a bad value"};
    return record_apply_frame(reader->capture, reader->frame);
}

/* A fast path: jansson parses strings a byte at a time, and thumbnails can be most of a capture.
 * NULL unless the line is a thumbnail in the form that fips writes. */
static json_t *scan_thumbnail(const struct lines *lines)
{
    static const char start[] = "{\"type\":\"thumbnail\",", key[] = ",\"rgb\":\"";
    if (lines->length < strlen(start) || memcmp(lines->text, start, strlen(start)) != 0)
        return NULL;
    const char *end = lines->text + lines->length;
    const char *head_end = memmem(lines->text, FIPS_MIN(lines->length, 200), key, strlen(key));
    if (!head_end)
        return NULL;
    const char *rgb = head_end + strlen(key), *at = rgb;
    while (at < end && (unsigned char)(*at - '+') <= 'z' - '+' && *at != '\\')
        at++;
    if (end - at != 2 || memcmp(at, "\"}", 2) != 0)
        return NULL;
    char *head = format_string("%.*s}", (int)(head_end - lines->text), lines->text);
    json_t *record = json_loads(head, 0, NULL);
    free(head);
    if (record)
        json_object_set_new(record, "rgb", json_stringn_nocheck(rgb, (size_t)(at - rgb)));
    return record;
}

/* False after a complaint. */
static bool read_line(struct capture_reader *reader)
{
    const struct lines *lines = &reader->lines;
    bool is_first = !reader->has_header;
    reader->has_header = true;
    if (!is_first && frame_record_scan(reader->frame, lines->text, lines->length))
        return survive(reader, record_apply_frame(reader->capture, reader->frame));
    json_t *record = scan_thumbnail(lines);
    const char *limit = record ? NULL : limit_passed(lines);
    if (limit && (!is_first || lines->text[0] == '[' || lines->text[0] == '{'))
        return survive(reader, (struct record_fault){limit, true});

    if (!record && !limit)
        record = json_loadb(lines->text, lines->length, 0, &reader->error);
    /* Captures joined end to end have a header each. */
    bool read = is_first || record_has_type(record, "capture")
                    ? check_header(reader, record)
                    : survive(reader, apply(reader, record));
    json_decref(record);
    return read;
}

/* Reports why reading stopped, if that was an error, and then returns false. */
static bool ended_well(const struct capture_reader *reader, int error)
{
    const struct lines *lines = &reader->lines;
    const struct input *input = reader->input;
    if (input && input->error)
        complain("cannot read %s: %s", reader->name, input->error);
    else if (input && input->is_cut && !reader->has_header && !lines->grows)
        complain("cannot read %s: its compressed data is cut short", reader->name);
    else if (lines->too_useless)
        complain("%s:%lu: blank or damaged lines pass the limit of %d, or %d MiB, in a row",
                 reader->name, lines->used_number + 1, MAX_USELESS_LINES, MAX_USELESS_BYTES >> 20);
    else if (ferror(lines->file) && !(lines->grows && error == EAGAIN))
        complain("cannot read %s: %s", reader->name, strerror(error));
    else if (lines->too_long)
        complain("%s:%lu: the line is longer than the limit of %d MiB%s", reader->name,
                 lines->number, MAX_LINE_BYTES >> 20,
                 reader->has_header ? "" : "; this is not a fips capture");
    else
        return true;
    return false;
}

static bool read_lines(struct capture_reader *reader)
{
    struct lines *lines = &reader->lines;
    while (lines_next(lines)) {
        if (!read_line(reader))
            return false;
        progress_update(&reader->progress, reader->input->position, reader->input->size);
    }
    int error = errno;
    progress_clear(&reader->progress);
    if (reader->damaged > DAMAGED_LINES_SHOWN)
        complain("warning: %s: skipped %lu damaged records in all", reader->name, reader->damaged);
    if (!ended_well(reader, error))
        return false;
    if (!reader->has_header)
        complain("%s is empty", reader->name);
    else if (reader->input->is_cut && !reader->capture->options.quiet)
        complain("warning: %s is cut short; what follows line %lu is left out", reader->name,
                 lines->used_number);
    return reader->has_header;
}

struct capture_reader *capture_reader_create(struct capture *capture, FILE *file, const char *name,
                                             const struct capture_options *options)
{
    *capture = (struct capture){.name = name,
                                .processes = must(calloc(MAX_CAPTURE_PROCESSES, sizeof(void *)))};
    if (options)
        capture->options = *options;
    struct capture_reader *reader = must(malloc(sizeof *reader));
    *reader = (struct capture_reader){
        .capture = capture, .name = name, .frame = must(fips_pages_create(sizeof *reader->frame))};
    reader->has_header = capture->options.lacks_header;
    lines_init(&reader->lines, file);
    return reader;
}

struct capture_reader *capture_reader_open(struct capture *capture, const struct input *input,
                                           const struct capture_options *options)
{
    struct capture_reader *reader =
        capture_reader_create(capture, input->text, input->name, options);
    reader->input = input;
    return reader;
}

void capture_reader_destroy(struct capture_reader *reader)
{
    lines_free(&reader->lines);
    fips_pages_destroy(reader->frame, sizeof *reader->frame);
    free(reader);
}

enum capture_progress capture_reader_advance(struct capture_reader *reader, uint64_t bytes)
{
    struct lines *lines = &reader->lines;
    lines->grows = true;
    clearerr(lines->file);
    for (uint64_t first = lines->bytes; lines_next(lines);) {
        if (!read_line(reader))
            return CAPTURE_FAILED;
        if (lines->bytes - first >= bytes)
            return CAPTURE_HAS_MORE;
    }
    if (!ended_well(reader, errno))
        return CAPTURE_FAILED;
    /* Refuse an unfinished first line at once if its first byte shows that it is no header. */
    bool is_foreign =
        !reader->has_header && lines->length && (!*lines->text || !strchr("{\xef\r", *lines->text));
    return is_foreign && !check_header(reader, NULL) ? CAPTURE_FAILED : CAPTURE_CAUGHT_UP;
}

void capture_reader_feed(struct capture_reader *reader, const char *text, size_t length)
{
    json_t *record = json_loadb(text, length, 0, &reader->error);
    apply(reader, record);
    json_decref(record);
}

bool capture_reader_is_cut(const struct capture_reader *reader)
{
    return reader->lines.is_cut &&
           (reader->lines.length || (reader->input && reader->input->is_cut));
}

void capture_catch_up(struct capture *capture, bool is_end)
{
    for (size_t i = 0; i < capture->process_count; i++) {
        struct process *process = capture->processes[i];
        join_catch_up(&process->join, &process->run);
        (is_end ? fips_run_finish : fips_run_catch_up)(&process->run);
    }
}

static bool read_input(struct capture *capture, const struct input *input,
                       const struct capture_options *options, const struct capture *first)
{
    struct capture_reader *reader = capture_reader_open(capture, input, options);
    capture->first = first;
    progress_init(&reader->progress, "read");
    bool read = read_lines(reader);
    capture_reader_destroy(reader);
    if (read)
        capture_catch_up(capture, true);
    else
        capture_free(capture);
    return read;
}

bool capture_load(struct capture *capture, const char *path, const struct capture_options *options)
{
    struct input *input =
        input_open(path, options && options->will_reload ? INPUT_TWICE : INPUT_ONCE);
    if (!input || !read_input(capture, input, options, NULL)) {
        input_close(input);
        return false;
    }
    capture->input = input;
    return true;
}

bool capture_reload(struct capture *capture, const struct capture *first,
                    const struct capture_options *options)
{
    return input_rewind(first->input) && read_input(capture, first->input, options, first);
}

void capture_free(struct capture *capture)
{
    input_close(capture->input);
    for (size_t i = 0; i < capture->process_count; i++) {
        struct process *process = capture->processes[i];
        process->run.on_frame = NULL;
        process->run.on_new_frame = NULL;
        join_catch_up(&process->join, &process->run);
        free(process->join.samples);
        fips_run_finish(&process->run);
        fips_pages_destroy(process->run.selection, sizeof *process->run.selection);
        if (process->descriptions)
            fips_descriptions_free(process->descriptions);
        free(process->descriptions);
        fips_pages_destroy(process, sizeof *process);
    }
    free(capture->processes);
    fips_map_clear(&capture->streams, NULL);
    fips_map_clear(&capture->restarts, NULL);
    fips_map_clear(&capture->sources, free);
}

struct fips_source *capture_sources(const struct capture *capture, size_t *count)
{
    struct fips_source *sources = must(calloc(capture->process_count + 1, sizeof *sources));
    *count = 0;
    for (size_t i = 0; i < capture->process_count; i++)
        if (process_totals(capture->processes[i])->sums.frames)
            sources[(*count)++] = process_source(capture->processes[i]);
    return sources;
}
