#include "capture/records.h"

#include <stdlib.h>
#include <string.h>

#include "capture/objects.h"
#include "capture/results.h"
#include "capture/traces.h"
#include "capture/upgrade.h"
#include "cli.h"

#define FINE ((struct record_fault){0})
#define DAMAGED(why) ((struct record_fault){why, false})
#define PAST_LIMIT(why) ((struct record_fault){why, true})

enum {
    UNSELECTED = 1,               /* in place of a process */
    MAX_RESTARTS = FIPS_END_COUNT /* each follows a change to a better kind of frame end */
};

/* A missing key reads as 0. One of the wrong type or sign sets `malformed`. */
struct fields {
    const json_t *record;
    struct capture *capture;
    bool malformed;
};

static uint64_t integer(struct fields *fields, const char *key)
{
    const json_t *value = json_object_get(fields->record, key);
    fields->malformed |= value && (!json_is_integer(value) || json_integer_value(value) < 0);
    return (uint64_t)json_integer_value(value);
}

static uint32_t small_integer(struct fields *fields, const char *key)
{
    uint64_t value = integer(fields, key);
    fields->malformed |= value > UINT32_MAX;
    return (uint32_t)value;
}

static bool flag(const struct fields *fields, const char *key)
{
    return json_is_true(json_object_get(fields->record, key));
}

static const char *string(const struct fields *fields, const char *key)
{
    return json_string_value(json_object_get(fields->record, key));
}

static uint32_t word(struct fields *fields, const char *key, const char *const *words)
{
    int index = fips_word_find(words, string(fields, key));
    fields->malformed |= index < 0;
    return index < 0 ? 0 : (uint32_t)index;
}

/* A relabelled name is written again in full. Reusing its unchanged strings saves catalog space. */
static uint32_t keep_string(struct fips_catalog *catalog, const char *text, uint32_t before)
{
    bool unchanged = text && strcmp(text, fips_catalog_string(catalog, before)) == 0;
    return unchanged ? before : fips_catalog_add_string(catalog, text, FIPS_MAX_STRING_BYTES);
}

static void pass_on_frame(void *data, const struct fips_frame *frame,
                          const struct fips_hitch *hitch)
{
    const struct process *process = data;
    const struct capture_options *options = &process->capture->options;
    options->on_frame(options->data, process, frame, hitch);
}

static void pass_on_new_frame(void *data, const struct fips_frame *frame)
{
    struct process *process = data;
    const struct capture_options *options = &process->capture->options;
    options->on_new_frame(options->data, process, frame);
}

static void follow_options(struct process *process)
{
    const struct capture *capture = process->capture;
    const struct capture_options *options = &capture->options;
    struct fips_run *run = &process->run;
    if (options->start || options->end)
        run->selection = must(fips_pages_create(sizeof *run->selection));
    run->start = options->start;
    run->end = options->end ? options->end : UINT64_MAX;
    run->on_frame = options->on_frame ? pass_on_frame : NULL;
    run->on_new_frame = options->on_new_frame ? pass_on_new_frame : NULL;
    run->data = process;
    if (options->target_fps > 0)
        run->catalog.target_fps = options->target_fps;
    if (capture->first)
        run->coming_restarts = (unsigned)fips_map_get(&capture->first->restarts, process->ordinal);
    if (options->describes)
        process->descriptions = must(calloc(1, sizeof *process->descriptions));
}

static struct record_fault apply_process(struct capture *capture, struct fields *fields)
{
    uint64_t stream = integer(fields, "stream");
    uint32_t pid = small_integer(fields, "pid");
    uint64_t target_ns = integer(fields, "target_ns");
    if (fields->malformed)
        return DAMAGED("a process has a bad value");
    size_t ordinal = capture->all_process_count++;
    if (capture->options.pid && capture->options.pid != pid) {
        must_succeed(fips_map_put(&capture->streams, stream, UNSELECTED));
        return FINE;
    }
    if (capture->process_count == MAX_CAPTURE_PROCESSES)
        return PAST_LIMIT("more than the limit of 16384 processes; select one with --pid");
    struct process *process = must(fips_pages_create(sizeof *process));
    process->capture = capture;
    process->ordinal = ordinal;
    process->stream = stream;
    process->index = capture->process_count++;
    capture->processes[process->index] = process;
    must_succeed(fips_map_put(&capture->streams, stream, (uintptr_t)process));
    struct fips_run *run = &process->run;
    run->catalog.pid = pid;
    run->catalog.target_fps = target_ns ? 1e9 / (double)target_ns : 0;
    follow_options(process);
    run->catalog.is_slice = flag(fields, "is_slice") || run->selection;
    run->catalog.command = keep_string(&run->catalog, string(fields, "command"), 0);
    int sampling = fips_word_find(fips_sampling_words, string(fields, "sampling"));
    run->catalog.sampling = FIPS_MAX(sampling, 0);
    run->catalog.is_threaded = flag(fields, "is_threaded");
    run->catalog.renderer = keep_string(&run->catalog, string(fields, "renderer"), 0);
    return FINE;
}

static struct record_fault apply_name(struct process *process, struct fields *fields)
{
    struct fips_catalog *catalog = &process->run.catalog;
    uint64_t id = integer(fields, "id");
    struct fips_name name = {.kind = word(fields, "kind", fips_name_kind_words),
                             .number = small_integer(fields, "number"),
                             .hash = small_integer(fields, "hash"),
                             .label_is_from_source = flag(fields, "label_is_from_source"),
                             .ruled_out = small_integer(fields, "ruled_out"),
                             .parent = small_integer(fields, "parent")};
    if (fields->malformed || !fips_name_is_sound(&name, (uint32_t)FIPS_MIN(id, UINT32_MAX)))
        return DAMAGED("a name has a bad value");
    if (id >= FIPS_MAX_NAMES)
        return PAST_LIMIT("more than the limit of 65535 names in one process");
    name.label = keep_string(catalog, string(fields, "label"), catalog->names[id].label);
    name.detail = keep_string(catalog, string(fields, "detail"), catalog->names[id].detail);
    name.sources = keep_string(catalog, string(fields, "sources"), catalog->names[id].sources);
    name.uniforms = keep_string(catalog, string(fields, "uniforms"), catalog->names[id].uniforms);
    name.description =
        keep_string(catalog, string(fields, "description"), catalog->names[id].description);
    catalog->names[id] = name;
    catalog->last_name = FIPS_MAX(catalog->last_name, (uint32_t)id);
    if (process->descriptions)
        fips_descriptions_see_name(process->descriptions, catalog, (uint32_t)id);
    return FINE;
}

static struct record_fault apply_row(struct process *process, struct fields *fields)
{
    struct fips_catalog *catalog = &process->run.catalog;
    uint64_t id = integer(fields, "id");
    struct fips_row row = {.first_frame = integer(fields, "first_frame"),
                           .op = word(fields, "op", fips_op_words),
                           .base = small_integer(fields, "base")};
    for (int by = 0; by < FIPS_KEY_COUNT; by++)
        row.keys[by] = small_integer(fields, fips_key_fields[by]);
    if (fields->malformed || !id || !fips_row_is_sound(catalog, &row))
        return DAMAGED("a row has a bad value");
    if (id >= FIPS_MAX_ROWS)
        return PAST_LIMIT("more than the limit of 32767 rows in one process");
    fields->capture->row_count += fips_minus_or_zero(id, catalog->last_row);
    if (fields->capture->row_count > MAX_CAPTURE_ROWS)
        return PAST_LIMIT("more than the limit of 262144 rows in all; select a process with --pid");
    catalog->rows[id] = row;
    catalog->last_row = FIPS_MAX(catalog->last_row, (uint32_t)id);
    if (process->descriptions)
        fips_descriptions_see_row(process->descriptions, catalog, (uint32_t)id);
    return FINE;
}

static struct record_fault apply_thread(struct process *process, struct fields *fields)
{
    struct fips_catalog *catalog = &process->run.catalog;
    uint32_t id = small_integer(fields, "id"), tid = small_integer(fields, "tid");
    const char *name = string(fields, "name");
    if (fields->malformed || !id || id >= FIPS_MAX_THREADS)
        return DAMAGED("a thread has a bad value");
    catalog->threads[id].tid = tid;
    fips_thread_set_name(&catalog->threads[id], name ? name : "", flag(fields, "is_drivers"));
    catalog->last_thread = FIPS_MAX(catalog->last_thread, id);
    return FINE;
}

static bool knows_rows(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    for (size_t i = 0; i < frame->cell_count; i++)
        if (!frame->cells[i].row || frame->cells[i].row > catalog->last_row)
            return false;
    for (size_t i = 0; i < frame->span_count; i++)
        if (!frame->spans[i].row || frame->spans[i].row > catalog->last_row)
            return false;
    for (size_t i = 0; i < frame->reading_count; i++)
        if (!frame->readings[i].row || frame->readings[i].row > catalog->last_row)
            return false;
    return true;
}

static bool knows_names(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *cell = &frame->cpu_cells[i];
        if (cell->id > catalog->last_name ||
            catalog->names[cell->id].kind !=
                (cell->kind == FIPS_CPU_REGION ? FIPS_NAME_GROUP : FIPS_NAME_GL_FUNCTION))
            return false;
    }
    return true;
}

static bool selects_number(const struct capture_options *options, uint64_t number)
{
    return number >= options->start && (!options->end || number < options->end);
}

/* NULL, with a fault unless the process is merely not selected. */
static struct process *find_process(const struct capture *capture, uint64_t stream,
                                    struct record_fault *fault)
{
    uintptr_t process = fips_map_get(&capture->streams, stream);
    *fault = process ? FINE : DAMAGED("it belongs to no known process");
    return process == UNSELECTED ? NULL : (void *)process;
}

struct record_fault record_apply_frame(struct capture *capture, struct frame_record *record)
{
    struct record_fault fault;
    struct process *process = find_process(capture, record->stream, &fault);
    if (!process)
        return fault;
    struct fips_frame *frame = &record->frame;
    if (!knows_rows(&process->run.catalog, frame))
        return DAMAGED("a frame has an unknown row");
    if (!knows_names(&process->run.catalog, frame))
        return DAMAGED("a frame has an unknown GL function or region");
    if (frame->thread >= FIPS_MAX_THREADS)
        return DAMAGED("a frame has an unknown thread");
    if (!record->has_memory)
        memcpy(frame->memory.live, process->memory.live, sizeof frame->memory.live);
    if (!record->has_memory_peak)
        memcpy(frame->memory.peak, process->memory.peak, sizeof frame->memory.peak);
    process->memory = frame->memory;

    if (!record->has_account)
        upgrade_guess_account(&process->run.catalog, frame);
    join_add_frame(&process->join, &process->run, frame);
    return FINE;
}

static struct record_fault apply_restart(struct process *process, struct fields *fields)
{
    struct fips_map *restarts = &fields->capture->restarts;
    uintptr_t count = fips_map_get(restarts, process->ordinal);
    if (count == MAX_RESTARTS)
        return DAMAGED("a process has too many folds");
    must_succeed(fips_map_put(restarts, process->ordinal, count + 1));
    join_catch_up(&process->join, &process->run);
    fips_run_restart(&process->run, flag(fields, "keep"));
    return FINE;
}

static struct record_fault apply_function(struct process *process, struct fields *fields)
{
    return join_apply_function(&process->run.catalog, fields->record)
               ? FINE
               : DAMAGED("a function has a bad value");
}

static struct record_fault apply_samples(struct process *process, struct fields *fields)
{
    return join_apply_samples(&process->join, &process->run, fields->record)
               ? FINE
               : DAMAGED("samples have a bad value");
}

static struct record_fault apply_why(struct process *process, struct fields *fields)
{
    return results_apply_why(&process->run.catalog, fields->record)
               ? FINE
               : DAMAGED("an explanation has a bad value");
}

static struct record_fault apply_trial(struct process *process, struct fields *fields)
{
    return results_apply_trial(&process->run.catalog, fields->record)
               ? FINE
               : DAMAGED("a trial has a bad value");
}

static struct record_fault apply_warning(struct process *process, struct fields *fields)
{
    return results_apply_warning(&process->run.catalog, fields->record)
               ? FINE
               : DAMAGED("a driver's warning has a bad value");
}

static struct record_fault apply_trace(struct process *process, struct fields *fields)
{
    return traces_apply(&process->run.catalog, fields->record) ? FINE
                                                               : DAMAGED("a trace has a bad value");
}

static struct record_fault apply_objects(struct process *process, struct fields *fields)
{
    struct fips_objects objects;
    if (!objects_read(fields->record, &objects))
        return DAMAGED("a list of objects has a bad value");
    if (selects_number(&fields->capture->options, objects.frame))
        fips_objects_keep(&process->run.catalog.objects, &objects);
    return FINE;
}

static struct record_fault describe_source(struct capture *capture, struct fields *fields,
                                           struct fips_shader_source source)
{
    struct record_fault fault;
    struct process *process = find_process(capture, integer(fields, "stream"), &fault);
    int stage = fips_word_find(fips_stage_words, string(fields, "stage"));
    source.stage = stage < 0 ? FIPS_STAGE_NOT_GLSL : stage;
    source.is_es = flag(fields, "is_es");
    if (process)
        fips_descriptions_see_source(process->descriptions, &source);
    return fault;
}

static struct record_fault apply_source(struct capture *capture, struct fields *fields)
{
    const char *hash = string(fields, "hash"), *text = string(fields, "text");
    if (!hash || !text)
        return DAMAGED("a source lacks its hash or its text");
    uint64_t key = strtoull(hash, NULL, 16);
    size_t length = strlen(text), size = sizeof(struct source_text) + length + 1;
    if (capture->options.describes)
        return describe_source(capture, fields, (struct fips_shader_source){key, text, length});
    /* The 64 bytes stand for a source's map entry and allocation, so tiny ones count too. */
    if (fips_map_get(&capture->sources, key) ||
        (capture->source_bytes += size + 64) > MAX_KEPT_SOURCE_BYTES)
        return FINE;
    struct source_text *source = must(fips_map_object(&capture->sources, key, size));
    source->cut = flag(fields, "cut");
    memcpy(source->text, text, length + 1);
    return FINE;
}

static struct record_fault apply_pause(struct process *process, struct fields *fields)
{
    process->run.catalog.was_stopped = true;
    return FINE;
}

static struct record_fault apply_hang(struct process *process, struct fields *fields)
{
    struct fips_catalog *catalog = &process->run.catalog;
    uint64_t row = integer(fields, "row");
    catalog->hang =
        (struct fips_hang){integer(fields, "frame"), integer(fields, "seconds"),
                           keep_string(catalog, string(fields, "call"), catalog->hang.call),
                           row <= catalog->last_row ? (uint32_t)row : 0};
    return FINE;
}

static void pass_on(const struct capture *capture, struct fields *fields)
{
    const struct capture_options *options = &capture->options;
    struct record_fault ignored;
    struct process *process = find_process(capture, integer(fields, "stream"), &ignored);
    const char *type = string(fields, "type"), *text = string(fields, "text");
    if (process && text && record_has_type(fields->record, "mark") && !flag(fields, "is_marker"))
        fips_run_mark(&process->run, integer(fields, "frame"), text);
    if (options->on_record && process && type && selects_number(options, integer(fields, "frame")))
        options->on_record(options->data, process, type, fields->record);
}

bool record_has_type(const json_t *record, const char *type)
{
    const char *actual = json_string_value(json_object_get(record, "type"));
    return actual && strcmp(actual, type) == 0;
}

struct record_fault record_apply(struct capture *capture, const json_t *record)
{
    static const struct {
        const char *type;
        struct record_fault (*apply)(struct process *process, struct fields *fields);
    } types[] = {{"row", apply_row},         {"name", apply_name},     {"fold", apply_restart},
                 {"objects", apply_objects}, {"why", apply_why},       {"trial", apply_trial},
                 {"pause", apply_pause},     {"thread", apply_thread}, {"function", apply_function},
                 {"samples", apply_samples}, {"trace", apply_trace},   {"warning", apply_warning},
                 {"hang", apply_hang}};

    struct fields fields = {record, capture, false};
    if (record_has_type(record, "process"))
        return apply_process(capture, &fields);
    if (record_has_type(record, "source"))
        return apply_source(capture, &fields);
    for (size_t i = 0; i < FIPS_COUNT(types); i++) {
        if (!record_has_type(record, types[i].type))
            continue;
        struct record_fault fault;
        struct process *process = find_process(capture, integer(&fields, "stream"), &fault);
        return process ? types[i].apply(process, &fields) : fault;
    }
    if (!json_object_get(record, "type"))
        return DAMAGED("it has no type");
    pass_on(capture, &fields);
    return FINE;
}
