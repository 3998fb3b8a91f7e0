#include "output/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/map.h"
#include "output/capture_file.h"
#include "output/messages.h"
#include "process.h"

/* Each frame is written as it comes, so that a crash loses nothing. Only a long run of very short
 * frames is gathered, since a write would be a large part of each. */
enum {
    UNGATHERED_FRAMES = 256,
    MAX_GATHERED_BYTES = 64 << 10
};
static const uint64_t gather_ns = 4 * FIPS_MS;

/* Escaped, a source of this size still fits the longest line that readers accept. */
enum {
    MAX_SOURCE_BYTES = 2 << 20,
    MAX_REMEMBERED_SOURCES = 65536
};

static struct fips_channel channel = {.fd = -1};
static struct fips_text pending;
static uint32_t stream; /* process ids repeat, after exec and across containers */
static uint64_t frames, written_until_ns;
static struct fips_map written_sources;
static struct fips_memory written_memory;

static void give_up(const char *why)
{
    fips_warn("cannot write %s: %s; the capture ends here", fips_settings.output, why);
    fips_capture_forget();
}

static void flush(void)
{
    if (!fips_channel_is_ours(&channel) &&
        !fips_capture_file_reopen(&channel, fips_settings.output)) {
        give_up("the program closed it");
        return;
    }
    int error =
        pending.failed ? ENOMEM : fips_channel_write(&channel, pending.bytes, pending.length);
    fips_text_clear(&pending);
    if (error)
        give_up(strerror(error));
}

static void add_key(const char *key)
{
    fips_text_add(&pending,
                  pending.length && pending.bytes[pending.length - 1] == '{' ? "\"" : ",\"");
    fips_text_add(&pending, key);
    fips_text_add(&pending, "\":");
}

/* Zeros, false and empty strings are left out. */
static void add_integer(const char *key, uint64_t value)
{
    if (value) {
        add_key(key);
        fips_text_integer(&pending, value);
    }
}

static void add_flag(const char *key, bool value)
{
    if (value) {
        add_key(key);
        fips_text_add(&pending, "true");
    }
}

static void add_string(const char *key, const char *value)
{
    if (*value) {
        add_key(key);
        fips_text_json(&pending, value, strlen(value));
    }
}

static bool begin_record(const char *type)
{
    if (channel.fd < 0)
        return false;
    fips_text_add(&pending, "{");
    add_string("type", type);
    add_integer("stream", stream);
    return true;
}

static void end_record(void)
{
    fips_text_add(&pending, "}\n");
    if (pending.length > MAX_GATHERED_BYTES)
        flush();
}

void fips_capture_start(const struct fips_catalog *catalog, const char *run)
{
    if (!*fips_settings.output)
        return;
    bool in_use;
    int error = fips_capture_file_open(&channel, fips_settings.output, run, &in_use);
    if (error)
        fips_warn("cannot write %s: %s; no capture is kept", fips_settings.output, strerror(error));
    else if (in_use)
        fips_warn("another run is writing %s; adding to it", fips_settings.output);

    uint64_t seed = fips_now_ns() ^ (uint64_t)catalog->pid << 40 ^ (uintptr_t)&seed;
    stream = (uint32_t)(fips_random(&seed) % 999999999) + 1;
    frames = 0;
    written_sources = (struct fips_map){0};
    written_memory = (struct fips_memory){0};
    if (!begin_record("process"))
        return;
    add_integer("pid", catalog->pid);
    add_string("command", fips_catalog_string(catalog, catalog->command));
    add_string("renderer", fips_catalog_string(catalog, catalog->renderer));
    end_record();
}

void fips_capture_name(const struct fips_catalog *catalog, uint32_t id)
{
    if (!begin_record("name"))
        return;
    const struct fips_name *name = &catalog->names[id];
    add_integer("id", id);
    add_string("kind", fips_name_kind_words[name->kind]);
    add_integer("number", name->number);
    add_integer("hash", name->hash);
    add_integer("parent", name->parent);
    add_string("label", fips_catalog_string(catalog, name->label));
    add_string("detail", fips_catalog_string(catalog, name->detail));
    add_string("sources", fips_catalog_string(catalog, name->sources));
    end_record();
}

void fips_capture_row(const struct fips_catalog *catalog, uint32_t id)
{
    if (!begin_record("row"))
        return;
    const struct fips_row *row = &catalog->rows[id];
    add_integer("id", id);
    add_string("op", fips_op_words[row->op]);
    add_integer("shader", row->shader);
    add_integer("group", row->group);
    add_integer("pass", row->pass);
    add_integer("site", row->site);
    add_integer("base", row->base);
    add_integer("first_frame", row->first_frame);
    end_record();
}

void fips_capture_source(uint64_t hash, const char *text, size_t length)
{
    if (fips_map_get(&written_sources, hash) || !begin_record("source"))
        return;
    if (written_sources.count == MAX_REMEMBERED_SOURCES)
        fips_map_clear(&written_sources, NULL);
    fips_map_put(&written_sources, hash, 1);
    fips_text_format(&pending, ",\"hash\":\"%016" PRIx64 "\"", hash);
    add_flag("cut", length > MAX_SOURCE_BYTES);
    add_key("text");
    fips_text_json(&pending, text, FIPS_MIN(length, MAX_SOURCE_BYTES));
    end_record();
}

static void add_array(const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fips_text_add(&pending, i ? "," : "[");
        fips_text_integer(&pending, values[i]);
    }
    fips_text_add(&pending, "]");
}

static void add_blame(const char *key, const struct fips_blame *blame)
{
    if (blame->ns) {
        add_key(key);
        add_array((uint64_t[]){blame->ns, blame->worst_ns, blame->program}, 3);
    }
}

/* Only when it has changed. */
static void add_memory(const struct fips_memory *memory)
{
    if (memcmp(memory, &written_memory, sizeof *memory) == 0)
        return;
    written_memory = *memory;
    add_key("memory");
    add_array(memory->live, FIPS_MEMORY_CLASS_COUNT);
    add_key("memory_peak");
    add_array(memory->peak, FIPS_MEMORY_CLASS_COUNT);
}

static void add_cells(const struct fips_frame *frame)
{
    add_key("cells");
    fips_text_add(&pending, "[");
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_cell *cell = &frame->cells[i];
        uint64_t fields[] = {cell->row,    cell->calls,       cell->clocked_calls,
                             cell->cpu_ns, cell->timed_calls, cell->gpu_ns};
        size_t count = FIPS_COUNT(fields);
        while (count > 2 && !fields[count - 1])
            count--;
        fips_text_add(&pending, i ? "," : "");
        add_array(fields, count);
    }
    fips_text_add(&pending, "]");
}

static void add_spans(const struct fips_frame *frame)
{
    add_integer("omitted_spans", frame->omitted_spans);
    if (!frame->span_count)
        return;
    add_key("spans");
    for (size_t i = 0; i < frame->span_count; i++) {
        const struct fips_frame_span *span = &frame->spans[i];
        uint64_t fields[] = {span->row,          span->thread, span->context,      span->calls,
                             span->cpu_start_ns, span->cpu_ns, span->gpu_start_ns, span->gpu_ns};
        fips_text_add(&pending, i ? "," : "[");
        add_array(fields, FIPS_COUNT(fields) - (span->gpu_start_ns ? 0 : 2));
    }
    fips_text_add(&pending, "]");
}

void fips_capture_frame(const struct fips_frame *frame)
{
    if (!begin_record("frame"))
        return;
    add_integer("number", frame->number);
    add_integer("start_ns", frame->start_ns);
    add_integer("duration_ns", frame->duration_ns);
    add_string("end", fips_frame_end_words[frame->end]);
    add_string("method", fips_method_words[frame->method]);
    add_flag("timed", frame->timed);
    add_flag("slowed", frame->slowed);
    add_integer("one_in", frame->one_in);
    add_integer("cost_ns", frame->cost_ns);
    add_integer("changes", frame->changes);
    add_integer("dropped_spans", frame->dropped_spans);
    add_integer("merged_programs", frame->merged_programs);
    add_integer("merged_details", frame->merged_details);
    add_integer("doubt_ns", frame->doubt_ns);
    add_integer("drain_ns", frame->drain_ns);
    add_blame("links", &frame->links);
    add_blame("first_draws", &frame->first_draws);
    add_memory(&frame->memory);
    add_key("counters");
    fips_text_add(&pending, "{");
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        add_integer(fips_counter_words[i], frame->counters.all[i]);
    fips_text_add(&pending, "}");
    add_cells(frame);
    add_spans(frame);
    end_record();

    uint64_t end_ns = frame->start_ns + frame->duration_ns;
    if (pending.length &&
        (++frames <= UNGATHERED_FRAMES || end_ns - written_until_ns >= gather_ns)) {
        written_until_ns = end_ns;
        flush();
    }
}

void fips_capture_fold(bool keep)
{
    if (!begin_record("fold"))
        return;
    add_flag("keep", keep);
    end_record();
}

void fips_capture_stop(void)
{
    if (pending.length)
        flush();
    fips_capture_forget();
}

void fips_capture_forget(void)
{
    fips_channel_close(&channel);
    fips_text_clear(&pending);
}
