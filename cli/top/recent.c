#include "top/recent.h"

#include <string.h>

#include "base/clock.h"
#include "cli.h"

enum {
    LEAST_FRAMES = 5 /* in a window, for its verdict */
};
static const uint64_t turn_ns = FIPS_SECOND;

/* Of long frames in a row, only the worst is kept. */
static void remember_hitch(struct history *history, const struct fips_hitch *hitch)
{
    if (!hitch->repeats && history->hitch_count) {
        if (hitch->excess_ns <= history->hitches->excess_ns)
            return;
    } else {
        history->hitch_count = FIPS_MIN(history->hitch_count + 1, RECENT_HITCHES);
        memmove(history->hitches + 1, history->hitches, (history->hitch_count - 1) * sizeof *hitch);
    }
    *history->hitches = *hitch;
}

void recent_add_frame(struct recent *recent, const struct process *process,
                      const struct fips_frame *frame, const struct fips_hitch *hitch)
{
    if (!process_counts_frame(process, frame))
        return;
    const struct fips_catalog *catalog = &process->run.catalog;
    struct history *history = &recent->history;
    const struct fips_frame_totals *latest = &recent->windows[recent->older].sums;
    if (latest->frames && frame->number <= latest->last_number)
        history->frame_count = history->hitch_count = history->mark_frame = 0;
    if (hitch)
        remember_hitch(history, hitch);
    const struct fips_frame_totals *younger = &recent->windows[!recent->older].sums;
    if (younger->duration_ns >= turn_ns && younger->frames >= LEAST_FRAMES) {
        fips_totals_restart(&recent->windows[recent->older]);
        recent->older = !recent->older;
    }
    for (size_t i = 0; i < FIPS_COUNT(recent->windows); i++)
        fips_totals_add_latest(&recent->windows[i], catalog, frame);
    recent->end_ns = frame->start_ns + frame->duration_ns;

    /* Frame 0 is the program starting up, as in the reports. */
    if (frame->number)
        history->frames[history->frame_count++ % RECENT_FRAMES] =
            (struct frame_time){(float)fips_frame_active_ns(frame) / 1e6F,
                                (float)FIPS_MAX(frame->doubt_ns, frame->cost_ns) / 1e6F};
}

static double figure_at(const json_t *record, const char *key)
{
    const json_t *value = json_object_get(record, key);
    return json_is_number(value) && json_number_value(value) >= 0 ? json_number_value(value) : NAN;
}

static struct fips_usage usage_in(const json_t *record)
{
    struct fips_usage usage = fips_usage_unknown();
    usage.cpu_user_percent = figure_at(record, "cpu_user_percent");
    usage.cpu_system_percent = figure_at(record, "cpu_system_percent");
    usage.frequency_mhz = figure_at(record, "frequency_mhz");
    usage.power_w = figure_at(record, "power_w");
    usage.gpu_memory_bytes = figure_at(record, "gpu_memory_bytes");
    usage.resident_bytes = figure_at(record, "resident_bytes");
    int source = fips_word_find(fips_usage_source_words,
                                json_string_value(json_object_get(record, "source")));
    fips_usage_offer_load(&usage, figure_at(record, "gpu_percent"), FIPS_MAX(source, 0));
    return usage;
}

static uint64_t integer_at(const json_t *record, const char *key)
{
    json_int_t value = json_integer_value(json_object_get(record, key));
    return value > 0 ? (uint64_t)value : 0;
}

/* Takes a row's time per call, as measured before we connected. It is used until the row is timed
 * again. */
static void take_rate(struct recent *recent, const struct fips_catalog *catalog,
                      const json_t *record)
{
    uint64_t row = integer_at(record, "row");
    for (size_t i = 0; row && row <= catalog->last_row && i < FIPS_COUNT(recent->windows); i++)
        fips_strata_assume(&recent->windows[i].strata, (uint32_t)row,
                           (double)integer_at(record, "gpu_ps") / 1000,
                           (double)integer_at(record, "cpu_ps") / 1000);
}

void recent_add_record(struct recent *recent, const struct process *process, const char *type,
                       const json_t *record)
{
    struct history *history = &recent->history;
    const char *text = json_string_value(json_object_get(record, "text"));
    if (strcmp(type, "usage") == 0) {
        history->usage = usage_in(record);
        history->has_usage = true;
    } else if (strcmp(type, "rate") == 0) {
        take_rate(recent, &process->run.catalog, record);
    } else if (strcmp(type, "mark") == 0 && text) {
        history->mark_frame = integer_at(record, "frame");
        snprintf(history->mark, sizeof history->mark, "%s", text);
    }
}

struct snapshot *snapshot_take(struct recent *recent, const struct process *process)
{
    struct snapshot *snapshot = must(fips_pages_create(sizeof *snapshot));
    snapshot->catalog = &process->run.catalog;
    snapshot->history = recent->history;
    fips_totals_copy(&snapshot->window, &recent->windows[recent->older]);
    fips_totals_copy(&snapshot->whole, &process->run.totals);
    return snapshot;
}

void snapshot_destroy(struct snapshot *snapshot)
{
    fips_pages_destroy(snapshot, sizeof *snapshot);
}
