#include "sinks/capture.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/map.h"
#include "sinks/writer.h"

/* Each frame is written as it comes, so that a crash loses nothing. Only a long run of very short
 * frames is gathered, since a write would be a large part of each. */
enum {
    UNGATHERED_FRAMES = 256
};
static const uint64_t gather_ns = 4 * FIPS_MS;

/* Escaped, a source of this size still fits the longest line that readers accept. */
enum {
    MAX_SOURCE_BYTES = 2 << 20,
    MAX_REMEMBERED_SOURCES = 65536
};

static uint64_t frames, written_until_ns;
static struct fips_map written_sources;
static struct fips_memory written_memory;

void fips_capture_start(const struct fips_catalog *catalog)
{
    frames = 0;

    written_memory = (struct fips_memory){0};
    if (!fips_write_begin("process"))
        return;
    fips_write_integer("pid", catalog->pid);
    fips_write_string("command", fips_catalog_string(catalog, catalog->command));
    fips_write_string("renderer", fips_catalog_string(catalog, catalog->renderer));
    fips_write_end();
}

void fips_capture_forget(void)
{
    written_sources = (struct fips_map){0};
}

void fips_capture_name(const struct fips_catalog *catalog, uint32_t id)
{
    if (!fips_write_begin("name"))
        return;
    const struct fips_name *name = &catalog->names[id];
    fips_write_integer("id", id);
    fips_write_string("kind", fips_name_kind_words[name->kind]);
    fips_write_integer("number", name->number);
    fips_write_integer("hash", name->hash);
    fips_write_integer("parent", name->parent);
    fips_write_string("label", fips_catalog_string(catalog, name->label));
    fips_write_string("detail", fips_catalog_string(catalog, name->detail));
    fips_write_string("sources", fips_catalog_string(catalog, name->sources));
    fips_write_end();
}

void fips_capture_row(const struct fips_catalog *catalog, uint32_t id)
{
    if (!fips_write_begin("row"))
        return;
    const struct fips_row *row = &catalog->rows[id];
    fips_write_integer("id", id);
    fips_write_string("op", fips_op_words[row->op]);
    for (int by = 0; by < FIPS_KEY_COUNT; by++)
        fips_write_integer(fips_key_fields[by], row->keys[by]);
    fips_write_integer("base", row->base);
    fips_write_integer("first_frame", row->first_frame);
    fips_write_end();
}

void fips_capture_source(uint64_t hash, const char *text, size_t length)
{
    if (fips_map_get(&written_sources, hash) || !fips_write_begin("source"))
        return;
    if (written_sources.count == MAX_REMEMBERED_SOURCES)
        fips_map_clear(&written_sources, NULL);
    fips_map_put(&written_sources, hash, 1);
    fips_text_format(&fips_written, ",\"hash\":\"%016" PRIx64 "\"", hash);
    fips_write_flag("cut", length > MAX_SOURCE_BYTES);
    fips_write_key("text");
    fips_text_json(&fips_written, text, FIPS_MIN(length, MAX_SOURCE_BYTES));
    fips_write_end();
}

static void add_blame(const char *key, const struct fips_blame *blame)
{
    if (blame->ns) {
        fips_write_key(key);
        fips_write_array((uint64_t[]){blame->ns, blame->worst_ns, blame->program}, 3);
    }
}

/* Only when it has changed. */
static void add_memory(const struct fips_memory *memory)
{
    if (memcmp(memory, &written_memory, sizeof *memory) == 0)
        return;
    written_memory = *memory;
    fips_write_key("memory");
    fips_write_array(memory->live, FIPS_MEMORY_CLASS_COUNT);
    fips_write_key("memory_peak");
    fips_write_array(memory->peak, FIPS_MEMORY_CLASS_COUNT);
}

static void add_cells(const struct fips_frame *frame)
{
    fips_write_key("cells");
    fips_text_add(&fips_written, "[");
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_cell *cell = &frame->cells[i];
        uint64_t fields[] = {cell->row,    cell->calls,       cell->clocked_calls,
                             cell->cpu_ns, cell->timed_calls, cell->gpu_ns};
        size_t count = FIPS_COUNT(fields);
        while (count > 2 && !fields[count - 1])
            count--;
        fips_text_add(&fips_written, i ? "," : "");
        fips_write_array(fields, count);
    }
    fips_text_add(&fips_written, "]");
}

static void add_spans(const struct fips_frame *frame)
{
    fips_write_integer("omitted_spans", frame->omitted_spans);
    if (!frame->span_count)
        return;
    fips_write_key("spans");
    for (size_t i = 0; i < frame->span_count; i++) {
        const struct fips_frame_span *span = &frame->spans[i];
        uint64_t fields[] = {span->row,          span->thread, span->context,      span->calls,
                             span->cpu_start_ns, span->cpu_ns, span->gpu_start_ns, span->gpu_ns};
        fips_text_add(&fips_written, i ? "," : "[");
        fips_write_array(fields, FIPS_COUNT(fields) - (span->gpu_start_ns ? 0 : 2));
    }
    fips_text_add(&fips_written, "]");
}

static void add_readings(const struct fips_frame *frame)
{
    if (!frame->reading_count)
        return;
    fips_write_key("readings");
    for (size_t i = 0; i < frame->reading_count; i++) {
        const struct fips_reading *reading = &frame->readings[i];
        uint64_t whole = (uint64_t)FIPS_MIN(reading->value, 9e17);
        uint64_t billionths = (uint64_t)(FIPS_MIN(reading->value - (double)whole, 1) * 1e9 + 0.5);
        uint64_t fields[] = {reading->row, reading->slot, reading->turns, reading->calls,
                             whole,        billionths,    reading->ns};
        fips_text_add(&fips_written, i ? "," : "[");
        fips_write_array(fields, FIPS_COUNT(fields) - (billionths || reading->ns ? 0 : 2));
    }
    fips_text_add(&fips_written, "]");
}

void fips_capture_frame(const struct fips_frame *frame)
{
    if (!fips_write_begin("frame"))
        return;
    fips_write_integer("number", frame->number);
    fips_write_integer("start_ns", frame->start_ns);
    fips_write_integer("duration_ns", frame->duration_ns);
    fips_write_string("end", fips_frame_end_words[frame->end]);
    fips_write_string("method", fips_method_words[frame->method]);
    fips_write_flag("timed", frame->timed);
    fips_write_flag("slowed", frame->slowed);
    fips_write_integer("one_in", frame->one_in);
    fips_write_integer("cost_ns", frame->cost_ns);
    fips_write_integer("changes", frame->changes);
    fips_write_integer("dropped_spans", frame->dropped_spans);
    fips_write_integer("merged_programs", frame->merged_programs);
    fips_write_integer("merged_details", frame->merged_details);
    fips_write_integer("doubt_ns", frame->doubt_ns);
    fips_write_integer("drain_ns", frame->drain_ns);
    add_blame("links", &frame->links);
    add_blame("first_draws", &frame->first_draws);
    add_memory(&frame->memory);
    fips_write_key("counters");
    fips_text_add(&fips_written, "{");
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        fips_write_integer(fips_counter_words[i], frame->counters.all[i]);
    fips_text_add(&fips_written, "}");
    add_cells(frame);
    add_spans(frame);
    add_readings(frame);
    fips_write_end();

    uint64_t end_ns = frame->start_ns + frame->duration_ns;
    if (++frames <= UNGATHERED_FRAMES || end_ns - written_until_ns >= gather_ns) {
        written_until_ns = end_ns;
        fips_writer_flush();
    }
}

void fips_capture_merge_startup(bool keep)
{
    if (!fips_write_begin("fold"))
        return;
    fips_write_flag("keep", keep);
    fips_write_end();
}

/* In base64 a pixel is four digits, so there is never padding. */
static void write_pixels(const struct fips_thumbnail *thumbnail)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *end =
        thumbnail->rgb + (size_t)thumbnail->size.width * thumbnail->size.height * 3;
    for (const uint8_t *rgb = thumbnail->rgb; rgb < end;) {
        char chunk[1024];
        size_t length = 0;
        for (; rgb < end && length < sizeof chunk; rgb += 3)
            for (int shift = 18; shift >= 0; shift -= 6)
                chunk[length++] = digits[(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) >> shift & 63];
        fips_text_bytes(&fips_written, chunk, length);
    }
}

void fips_capture_thumbnail(const struct fips_thumbnail *thumbnail)
{
    if (!fips_write_begin("thumbnail"))
        return;
    fips_write_integer("frame", thumbnail->frame);
    fips_write_integer("width", thumbnail->size.width);
    fips_write_integer("height", thumbnail->size.height);
    fips_write_key("rgb");
    fips_text_add(&fips_written, "\"");
    write_pixels(thumbnail);
    fips_text_add(&fips_written, "\"");
    fips_write_end();
    fips_writer_flush();
}
