#include "sinks/capture.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"

/* Each frame is written as it comes, so that a crash loses nothing. Only a long run of very short
 * frames is buffered, since a write would be a large part of each. */
enum {
    UNBUFFERED_FRAMES = 256
};
static const uint64_t buffer_ns = 4 * FIPS_MS;

/* Escaped, a source of this size still fits the longest line that readers accept. */
enum {
    MAX_SOURCE_BYTES = 2 << 20,
    MAX_REMEMBERED_SOURCES = 65536
};

static void write_thread(void *sink, uint32_t id)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "thread");
    if (!out)
        return;
    fips_write_integer(out, "id", id);
    fips_write_integer(out, "tid", capture->catalog->threads[id].tid);
    fips_write_string(out, "name", capture->catalog->threads[id].name);
    fips_write_flag(out, "is_drivers", capture->catalog->threads[id].kind != FIPS_THREAD_PROGRAM);
    fips_writer_end(&capture->writer);
}

void fips_capture_begin_stream(struct fips_capture *capture)
{
    const struct fips_catalog *catalog = capture->catalog;
    capture->frames = 0;
    capture->written_memory = (struct fips_memory){0};
    struct fips_text *out = fips_writer_begin(&capture->writer, "process");
    if (!out)
        return;
    fips_write_integer(out, "pid", catalog->pid);
    fips_write_string(out, "command", fips_catalog_string(catalog, catalog->command));
    fips_write_string(out, "renderer", fips_catalog_string(catalog, catalog->renderer));
    fips_write_flag(out, "is_slice", catalog->is_slice);
    fips_write_flag(out, "is_threaded", catalog->is_threaded);
    /* A reader holds frames back for their samples, which no watcher gets. */
    if (catalog->sampling && !capture->writer.redirect)
        fips_write_word(out, "sampling", fips_sampling_words[catalog->sampling]);
    fips_write_integer(out, "target_ns",
                       catalog->target_fps > 0 ? (uint64_t)(1e9 / catalog->target_fps + 0.5) : 0);
    fips_writer_end(&capture->writer);
    for (uint32_t id = 1; id <= catalog->last_thread; id++)
        write_thread(capture, id);
}

static void write_name(void *sink, uint32_t id)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "name");
    if (!out)
        return;
    fips_write_name(out, capture->catalog, id);
    fips_writer_end(&capture->writer);
}

static void write_row(void *sink, uint32_t id)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "row");
    if (!out)
        return;
    const struct fips_row *row = &capture->catalog->rows[id];
    fips_write_integer(out, "id", id);
    fips_write_string(out, "op", fips_op_words[row->op]);
    for (int by = 0; by < FIPS_KEY_COUNT; by++)
        fips_write_integer(out, fips_key_fields[by], row->keys[by]);
    fips_write_integer(out, "base", row->base);
    fips_write_integer(out, "first_frame", row->first_frame);
    fips_writer_end(&capture->writer);
    /* The launcher needs it to name a first draw that hangs. */
    if (capture->writer.ring.shared)
        fips_writer_flush(&capture->writer);
}

static void write_source(void *sink, const struct fips_shader_source *source)
{
    struct fips_capture *capture = sink;
    if (fips_map_get(&capture->written_sources, source->hash + source->stage))
        return;
    struct fips_text *out = fips_writer_begin(&capture->writer, "source");
    if (!out)
        return;
    if (capture->written_sources.count == MAX_REMEMBERED_SOURCES)
        fips_map_clear(&capture->written_sources, NULL);
    fips_map_put(&capture->written_sources, source->hash + source->stage, 1);
    fips_text_format(out, ",\"hash\":\"%016" PRIx64 "\"", source->hash);
    if (source->stage != FIPS_STAGE_NOT_GLSL)
        fips_write_string(out, "stage", fips_stage_words[source->stage]);
    fips_write_flag(out, "is_es", source->is_es);
    fips_write_flag(out, "cut", source->length > MAX_SOURCE_BYTES);
    fips_write_key(out, "text");
    fips_text_json(out, source->text, FIPS_MIN(source->length, MAX_SOURCE_BYTES));
    fips_writer_end(&capture->writer);
}

static void write_objects(void *sink, const struct fips_objects *objects)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "objects");
    if (!out)
        return;
    fips_write_integer(out, "frame", objects->frame);
    fips_write_integer(out, "live_bytes", objects->live_bytes);
    fips_write_key(out, "made");
    fips_write_array(out, objects->made, FIPS_OBJECT_TYPE_COUNT);
    fips_write_key(out, "deleted");
    fips_write_array(out, objects->deleted, FIPS_OBJECT_TYPE_COUNT);
    fips_write_key(out, "list");
    fips_write_raw(out, "[");
    for (const struct fips_object *it = objects->all; it < objects->all + objects->count; it++) {
        fips_text_add(out, it == objects->all ? "{" : ",{");
        fips_write_string(out, "kind", fips_object_type_words[it->type]);
        fips_write_string(out, "class", fips_memory_words[it->class]);
        fips_write_integer(out, "number", it->name);
        fips_write_integer(out, "count", it->count);
        fips_write_integer(out, "bytes", it->bytes);
        fips_write_integer(out, "upload_frames", it->upload_frames);
        fips_write_integer(out, "upload_bytes", it->upload_bytes);
        fips_write_flag(out, "every_frame", it->is_streamed);
        fips_write_string(out, "label", it->label);
        fips_write_string(out, "shape", it->shape);
        fips_write_raw(out, "}");
    }
    fips_write_raw(out, "]");
    fips_writer_end(&capture->writer);
}

static void write_trace(void *sink, const struct fips_trace *trace)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "trace");
    if (!out)
        return;
    fips_write_integer(out, "frame", trace->frame);
    fips_write_flag(out, "is_partial", trace->is_partial);
    fips_write_key(out, "events");
    for (const struct fips_event *it = trace->events; it < trace->events + trace->count; it++) {
        fips_text_format(out, "%s[\"%s\",%u", it == trace->events ? "[" : ",",
                         fips_event_words[it->kind], it->id);
        size_t count = FIPS_COUNT(it->values);
        while (count && !it->values[count - 1])
            count--;
        for (size_t i = 0; i < count; i++)
            fips_text_format(out, ",%" PRIu32, it->values[i]);
        fips_write_raw(out, "]");
    }
    fips_write_raw(out, "]");
    fips_writer_end(&capture->writer);
}

static void write_warning(void *sink, const struct fips_warning *warning)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "warning");
    if (!out)
        return;
    fips_write_integer(out, "number", warning->number);
    fips_write_integer(out, "frame", warning->frame);
    fips_write_integer(out, "count", warning->count);
    fips_write_integer(out, "shader", warning->shader);
    if (warning->op < FIPS_OP_COUNT)
        fips_write_word(out, "op", fips_op_words[warning->op]);
    fips_write_string(out, "text", fips_catalog_string(capture->catalog, (uint32_t)warning->text));
    fips_writer_end(&capture->writer);
}

bool fips_capture_write_mark(struct fips_capture *capture, uint64_t frame, uint64_t at_ns,
                             const char *text, bool is_marker)
{
    struct fips_text *out = fips_writer_begin(&capture->writer, "mark");
    if (!out)
        return false;
    fips_write_integer(out, "frame", frame);
    fips_write_integer(out, "at_ns", at_ns);
    fips_write_string(out, "text", text);
    fips_write_flag(out, "is_marker", is_marker);
    fips_writer_end(&capture->writer);
    return true;
}

static void write_marker(void *sink, uint64_t frame, uint64_t now_ns, const char *text)
{
    fips_capture_write_mark(sink, frame, now_ns, text, true);
}

static void add_blame(struct fips_text *out, const char *key, const struct fips_blame *blame)
{
    if (blame->ns) {
        fips_write_key(out, key);
        fips_write_array(out, (uint64_t[]){blame->ns, blame->worst_ns, blame->program}, 3);
    }
}

/* Only when it has changed. */
static void add_memory(struct fips_text *out, const struct fips_memory *memory,
                       struct fips_memory *written)
{
    if (memcmp(memory, written, sizeof *memory) == 0)
        return;
    *written = *memory;
    fips_write_key(out, "memory");
    fips_write_array(out, memory->live, FIPS_MEMORY_CLASS_COUNT);
    fips_write_key(out, "memory_peak");
    fips_write_array(out, memory->peak, FIPS_MEMORY_CLASS_COUNT);
}

static void add_cells(struct fips_text *out, const struct fips_frame *frame)
{
    fips_write_key(out, "cells");
    fips_write_raw(out, "[");
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_cell *cell = &frame->cells[i];
        uint64_t fields[] = {cell->row,         cell->calls,  cell->clocked_calls, cell->cpu_ns,
                             cell->timed_calls, cell->gpu_ns, cell->wait_ns,       cell->sought};
        size_t count = FIPS_COUNT(fields);
        while (count > 2 && !fields[count - 1])
            count--;
        if (i)
            fips_write_raw(out, ",");
        fips_write_array(out, fields, count);
    }
    fips_write_raw(out, "]");
}

static void add_cpu_cells(struct fips_text *out, const struct fips_frame *frame, const char *key,
                          enum fips_cpu_kind kind)
{
    bool has_begun = false;
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *cell = &frame->cpu_cells[i];
        if (cell->kind != kind)
            continue;
        uint64_t fields[] = {cell->id,      cell->count, cell->ns,      cell->compared,
                             cell->repeats, cell->waits, cell->wait_ns, cell->object};
        size_t count = FIPS_COUNT(fields);
        if (kind == FIPS_CPU_REGION) {
            fields[3] = cell->wait_ns;
            fields[4] = cell->thread;
            count = 5;
        }
        while (count > 2 && !fields[count - 1])
            count--;
        if (!has_begun)
            fips_write_key(out, key);
        fips_text_add(out, has_begun ? "," : "[");
        fips_write_array(out, fields, count);
        has_begun = true;
    }
    fips_text_add(out, has_begun ? "]" : "");
}

static void add_threads(struct fips_text *out, const struct fips_frame *frame)
{
    if (!frame->thread_count)
        return;
    fips_write_key(out, "threads");
    for (size_t i = 0; i < frame->thread_count; i++) {
        const struct fips_thread_work *work = &frame->threads[i];
        uint64_t fields[] = {work->thread, work->cpu_us * FIPS_US, work->gpu_calls,
                             work->queued_us * FIPS_US};
        fips_text_add(out, i ? "," : "[");
        fips_write_array(out, fields, work->queued_us ? 4 : work->gpu_calls ? 3 : 2);
    }
    fips_write_raw(out, "]");
}

static void add_spans(struct fips_text *out, const struct fips_frame *frame)
{
    fips_write_integer(out, "omitted_spans", frame->omitted_spans);
    if (!frame->span_count)
        return;
    fips_write_key(out, "spans");
    for (size_t i = 0; i < frame->span_count; i++) {
        const struct fips_frame_span *span = &frame->spans[i];
        uint64_t fields[] = {span->row,          span->thread, span->context,      span->calls,
                             span->cpu_start_ns, span->cpu_ns, span->gpu_start_ns, span->gpu_ns};
        fips_text_add(out, i ? "," : "[");
        fips_write_array(out, fields, FIPS_COUNT(fields) - (span->gpu_start_ns ? 0 : 2));
    }
    fips_write_raw(out, "]");
}

static void add_readings(struct fips_text *out, const struct fips_frame *frame)
{
    if (!frame->reading_count)
        return;
    fips_write_key(out, "readings");
    for (size_t i = 0; i < frame->reading_count; i++) {
        const struct fips_reading *reading = &frame->readings[i];
        uint64_t whole = (uint64_t)FIPS_MIN(reading->value, 9e17);
        uint64_t billionths = (uint64_t)(FIPS_MIN(reading->value - (double)whole, 1) * 1e9 + 0.5);
        uint64_t fields[] = {reading->row, reading->slot, reading->turns, reading->calls,
                             whole,        billionths,    reading->ns};
        fips_text_add(out, i ? "," : "[");
        fips_write_array(out, fields, FIPS_COUNT(fields) - (billionths || reading->ns ? 0 : 2));
    }
    fips_write_raw(out, "]");
}

FIPS_EACH_FRAME static void write_frame(void *sink, const struct fips_frame *frame)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "frame");
    if (!out)
        return;
    fips_write_integer(out, "number", frame->number);
    fips_write_integer(out, "start_ns", frame->start_ns);
    fips_write_integer(out, "duration_ns", frame->duration_ns);
    fips_write_word(out, "end", fips_frame_end_words[frame->end]);
    fips_write_word(out, "method", fips_method_words[frame->method]);
    fips_write_flag(out, "timed", frame->timed);
    fips_write_flag(out, "slowed", frame->slowed);
    fips_write_integer(out, "one_in", frame->one_in);
    fips_write_integer(out, "cost_ns", frame->cost_ns);
    fips_write_integer(out, "changes", frame->changes);
    fips_write_integer(out, "dropped_spans", frame->dropped_spans);
    fips_write_integer(out, "merged_programs", frame->merged_programs);
    fips_write_integer(out, "merged_details", frame->merged_details);
    fips_write_integer(out, "drain_ns", frame->drain_ns);
    fips_write_integer(out, "early_wait_ns", frame->early_wait_ns);
    fips_write_integer(out, "spared_wait_ns", frame->spared_wait_ns);
    fips_write_key(out, "account");
    fips_write_array(out, frame->account, FIPS_PART_COUNT);
    fips_write_integer(out, "preempted_ns", frame->preempted_ns);
    fips_write_integer(out, "thread", frame->thread);
    if (frame->slept_in)
        fips_write_word(out, "slept_in", fips_sleep_words[frame->slept_in]);
    fips_write_integer(out, "swap_interval", frame->swap_interval);
    add_threads(out, frame);
    fips_write_flag(out, "has_gpu_time", frame->has_gpu_time);
    fips_write_integer(out, "gpu_ns", frame->gpu_ns);
    add_blame(out, "links", &frame->links);
    add_blame(out, "first_draws", &frame->first_draws);
    add_memory(out, &frame->memory, &capture->written_memory);
    fips_write_key(out, "counters");
    fips_write_raw(out, "{");
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        fips_write_integer(out, fips_counter_words[i], frame->counters.all[i]);
    fips_write_raw(out, "}");
    add_cells(out, frame);
    add_spans(out, frame);
    add_readings(out, frame);
    if (frame->cpu_cell_count) {
        add_cpu_cells(out, frame, "gl_calls", FIPS_CPU_GL_CALL);
        add_cpu_cells(out, frame, "regions", FIPS_CPU_REGION);
    }
    uint32_t lost_frames = fips_ring_lost_frames(&capture->writer.ring);
    fips_writer_end(&capture->writer);
    if (lost_frames != fips_ring_lost_frames(&capture->writer.ring))
        capture->written_memory = (struct fips_memory){0};

    uint64_t end_ns = frame->start_ns + frame->duration_ns;
    if (++capture->frames <= UNBUFFERED_FRAMES || end_ns - capture->written_until_ns >= buffer_ns) {
        capture->written_until_ns = end_ns;
        fips_writer_flush(&capture->writer);
    }
}

static void write_restart(void *sink, bool keep)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "fold");
    if (!out)
        return;
    fips_write_flag(out, "keep", keep);
    fips_writer_end(&capture->writer);
}

static void write_pause(void *sink, uint64_t next_number)
{
    struct fips_capture *capture = sink;
    struct fips_text *out = fips_writer_begin(&capture->writer, "pause");
    if (!out)
        return;
    fips_write_integer(out, "frame", next_number);
    fips_writer_end(&capture->writer);
}

static void write_thumbnail(void *sink, const struct fips_thumbnail *thumbnail)
{
    struct fips_capture *capture = sink;
    struct fips_text *out =
        fips_writer_begin(&capture->writer, thumbnail->pass ? "pass_picture" : "thumbnail");
    if (!out)
        return;
    fips_write_integer(out, "frame", thumbnail->frame);
    fips_write_integer(out, "pass", thumbnail->pass);
    fips_write_integer(out, "visit", thumbnail->visit);
    if (thumbnail->values)
        fips_write_word(out, "values", thumbnail->values);
    fips_write_integer(out, "width", thumbnail->size.width);
    fips_write_integer(out, "height", thumbnail->size.height);
    fips_write_key(out, "rgb");
    fips_write_raw(out, "\"");
    fips_thumbnail_encode(thumbnail, out);
    fips_write_raw(out, "\"");
    fips_writer_end(&capture->writer);
    fips_writer_flush(&capture->writer);
}

static bool has_file(void *sink)
{
    return ((struct fips_capture *)sink)->writer.file.fd >= 0;
}

static void stop(void *sink)
{
    struct fips_capture *capture = sink;
    fips_writer_close(&capture->writer);
}

const struct fips_sink_calls fips_capture_sink = {.name = write_name,
                                                  .row = write_row,
                                                  .thread = write_thread,
                                                  .source = write_source,
                                                  .objects = write_objects,
                                                  .trace = write_trace,
                                                  .warning = write_warning,
                                                  .mark = write_marker,
                                                  .pause = write_pause,
                                                  .frame = write_frame,
                                                  .restart = write_restart,
                                                  .thumbnail = write_thumbnail,
                                                  .keeps_thumbnails = has_file,
                                                  .stop = stop};
