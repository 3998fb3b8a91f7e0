#include "sinks/sinks.h"

#include "base/clock.h"
#include "model/table.h"
#include "preload/process.h"
#include "runtime/messages.h"
#include "sinks/capture.h"
#include "sinks/control/control.h"
#include "sinks/launcher.h"
#include "sinks/monitor.h"
#include "sinks/writer.h"

/* Frames that only the clock ends are usually a program loading, and not worth a table. */
enum {
    LOADING_FRAMES = 30
};

static struct fips_totals *live; /* NULL without live reports */
static bool colour;

void fips_sinks_start(void)
{
    bool wanted = !fips_settings.quiet && (fips_settings.period || fips_settings.interval_s > 0);
    live = wanted ? fips_pages_create(sizeof *live) : NULL;
    colour = fips_messages_want_colour();
    if (*fips_settings.monitor)
        fips_monitor_start();
    if (fips_settings.control)
        fips_control_start();
}

static void print_table(const struct fips_totals *totals, bool whole_run)
{
    struct fips_source source = {&fips_run->catalog, totals};
    struct fips_table_style style = {.view.by = fips_settings.by,
                                     .whole_run = whole_run,
                                     .colour = colour,
                                     .details = whole_run && fips_settings.verbose};
    if (!fips_settings.verbose)
        style.max_lines = whole_run ? FIPS_FINAL_LINES : FIPS_LIVE_LINES;
    struct fips_text text = {0};
    if (fips_table_print(&text, &source, &style))
        fips_messages_print(&text);
    fips_text_free(&text);
}

static bool live_is_due(const struct fips_frame *frame)
{
    if (frame->end == FIPS_END_EXIT ||
        (frame->end == FIPS_END_TIME && frame->number < LOADING_FRAMES))
        return false;
    if (fips_settings.period)
        return live->sums.frames >= fips_settings.period;
    /* The first swap may be only a call away, and the table would say that there are none. */
    if (frame->number == 0 && frame->end < FIPS_END_SWAP)
        return false;
    return (double)live->sums.duration_ns >= fips_settings.interval_s * FIPS_SECOND;
}

static void take_frame(void *sink, const struct fips_frame *frame)
{
    fips_totals_add(&fips_run->totals, &fips_run->catalog, frame);
    fips_capture_frame(frame);
    if (*fips_settings.monitor)
        fips_monitor_frame(frame);
    if (!live)
        return;
    fips_totals_add(live, &fips_run->catalog, frame);
    if (live_is_due(frame)) {
        print_table(live, false);
        fips_totals_restart(live);
    }
}

static void merge_startup(void *sink, bool keep)
{
    fips_run_merge_startup(fips_run, keep);
    fips_capture_merge_startup(keep);
    if (*fips_settings.monitor)
        fips_monitor_merge_startup(keep);
    if (live)
        fips_totals_merge_startup(live, keep);
}

static void stop(void *sink)
{
    if (*fips_settings.monitor)
        fips_monitor_stop();
    fips_writer_stop();
    if (fips_settings.control)
        fips_control_stop();
    if (fips_run->totals.sums.frames && !fips_settings.quiet && !fips_launcher_will_report())
        print_table(&fips_run->totals, true);
}

static void take_name(void *sink, uint32_t id)
{
    fips_capture_name(&fips_run->catalog, id);
}

static void take_row(void *sink, uint32_t id)
{
    fips_capture_row(&fips_run->catalog, id);
}

static void take_source(void *sink, uint64_t hash, const char *text, size_t length)
{
    fips_capture_source(hash, text, length);
}

static void serve(void *sink, uint64_t next_number, uint64_t now_ns)
{
    if (fips_settings.control)
        fips_control_serve(next_number, now_ns);
}

static struct fips_plan begin_frame(void *sink, struct fips_plan plan, uint64_t number,
                                    uint64_t now_ns)
{
    return *fips_settings.monitor ? fips_monitor_frame_begins(plan, number, now_ns) : plan;
}

static void take_thumbnail(void *sink, const struct fips_thumbnail *thumbnail)
{
    fips_capture_thumbnail(thumbnail);
}

static bool keeps_thumbnails(void *sink)
{
    return fips_writer_has_file();
}

const struct fips_sink_calls fips_all_sinks = {
    take_name,     take_row,       take_source,      serve, begin_frame, take_frame,
    merge_startup, take_thumbnail, keeps_thumbnails, stop};
