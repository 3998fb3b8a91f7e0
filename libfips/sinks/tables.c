#include "sinks/tables.h"

#include "base/clock.h"
#include "model/table.h"
#include "runtime/messages.h"

static void print_table(const struct fips_settings *settings, struct fips_source source,
                        bool whole_run)
{
    struct fips_table_style style = {.view.by = settings->by,
                                     .whole_run = whole_run,
                                     .colour = fips_stderr.has_colour,
                                     .details = whole_run && settings->verbose};
    if (!settings->verbose)
        style.max_lines = whole_run ? FIPS_FINAL_LINES : FIPS_LIVE_LINES;
    struct fips_text text = {0};
    if (fips_table_print(&text, &source, &style))
        fips_messages_print(&text);
    fips_text_free(&text);
}

static void add_to_run(void *sink, const struct fips_frame *frame)
{
    const struct fips_run_totals *totals = sink;
    uint64_t scenes = totals->run->scenes_begun;
    fips_run_add(totals->run, frame);
    if (scenes && totals->run->scenes_begun != scenes)
        fips_recorder_meet_scene(totals->recorder);
}

static void merge_run_startup(void *sink, bool keep)
{
    fips_run_merge_startup(((struct fips_run_totals *)sink)->run, keep);
}

static void print_final_report(void *sink)
{
    const struct fips_run_totals *totals = sink;
    const struct fips_run *run = totals->run;
    if (run->totals.sums.frames && !totals->settings->quiet &&
        !fips_launcher_will_report(totals->launcher))
        print_table(totals->settings, (struct fips_source){&run->catalog, &run->totals}, true);
}

const struct fips_sink_calls fips_run_totals_sink = {
    .frame = add_to_run, .merge_startup = merge_run_startup, .stop = print_final_report};

static bool is_due(const struct fips_live_table *table, const struct fips_frame *frame)
{
    if (frame->end == FIPS_END_EXIT || fips_frame_may_be_loading(frame))
        return false;
    if (table->settings->period)
        return table->totals->sums.frames >= table->settings->period;
    /* The first swap may be only a call away, and the table would say that there are none. */
    if (frame->number == 0 && frame->end < FIPS_END_SWAP)
        return false;
    return (double)table->totals->sums.duration_ns >= table->settings->interval_s * FIPS_SECOND;
}

static void add_to_live_table(void *sink, const struct fips_frame *frame)
{
    struct fips_live_table *table = sink;
    fips_totals_add(table->totals, table->catalog, frame);
    if (is_due(table, frame)) {
        print_table(table->settings, (struct fips_source){table->catalog, table->totals}, false);
        fips_totals_restart(table->totals);
    }
}

static void merge_live_startup(void *sink, bool keep)
{
    struct fips_live_table *table = sink;
    fips_totals_merge_startup(table->totals, table->catalog, keep);
}

const struct fips_sink_calls fips_live_table_sink = {.frame = add_to_live_table,
                                                     .merge_startup = merge_live_startup};
