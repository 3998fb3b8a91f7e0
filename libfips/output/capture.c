#include "output/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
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

static struct fips_channel channel = {.fd = -1};
static struct fips_text pending;
static uint32_t stream; /* process ids repeat, after exec and across containers */
static uint64_t frames, written_until_ns;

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
    add_integer("first_frame", row->first_frame);
    end_record();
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
        for (size_t field = 0; field < count; field++) {
            fips_text_add(&pending, field ? "," : i ? ",[" : "[");
            fips_text_integer(&pending, fields[field]);
        }
        fips_text_add(&pending, "]");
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
    add_key("counters");
    fips_text_add(&pending, "{");
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        add_integer(fips_counter_words[i], frame->counters.all[i]);
    fips_text_add(&pending, "}");
    add_cells(frame);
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
