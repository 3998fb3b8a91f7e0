#include "sinks/analysis.h"

#include <errno.h>

#include "analysis/live_table.h"
#include "analysis/shader_lookup.h"
#include "base/clock.h"
#include "runtime/messages.h"

static void print_final_report(const struct fips_own_analysis *analysis)
{
    const struct fips_settings *settings = analysis->settings;
    const struct fips_catalog *catalog = &analysis->run->catalog;
    struct fips_table_style style = fips_table_style_for(settings, true, fips_stderr.terminal);
    struct fips_command_words words = {0};
    struct fips_text text = {0};
    if (*settings->output)
        fips_command_words_set_capture(&words, settings->output);
    style.words = &words;
    if (!settings->quiet &&
        !fips_table_print(&text, &(struct fips_source){catalog, &analysis->run->totals}, &style))
        fips_text_clear(&text);
    fips_lookup_warn_of_trials(&catalog, 1, settings->trial, &text);
    fips_messages_print(&text);
    fips_text_free(&text);
    fips_command_words_free(&words);
}

/* NULL unless shaders are described here. */
static struct fips_descriptions *descriptions_of(struct fips_own_analysis *analysis)
{
    if (analysis->is_active && !analysis->descriptions)
        analysis->descriptions = fips_pages_create(sizeof *analysis->descriptions);
    return analysis->descriptions;
}

static void see_source(void *sink, const struct fips_shader_source *source)
{
    struct fips_own_analysis *analysis = sink;
    if (descriptions_of(analysis))
        fips_descriptions_see_source(analysis->descriptions, source);
}

static void see_name(void *sink, uint32_t id)
{
    struct fips_own_analysis *analysis = sink;
    if (descriptions_of(analysis))
        fips_descriptions_see_name(analysis->descriptions, &analysis->run->catalog, id);
}

static void see_row(void *sink, uint32_t id)
{
    struct fips_own_analysis *analysis = sink;
    if (descriptions_of(analysis))
        fips_descriptions_see_row(analysis->descriptions, &analysis->run->catalog, id);
}

/* A launcher that was killed cannot say so, but its ring fills up. */
static bool has_lost_launcher(struct fips_own_analysis *analysis, uint64_t now_ns)
{
    enum {
        SUSPICIOUS_BYTES = 512 << 10
    };
    const struct fips_ring_writer *ring = &analysis->capture->writer.ring;
    if (!fips_launcher_will_report(analysis->launcher))
        return true;
    if (ring->end - ring->shared->freed < SUSPICIOUS_BYTES ||
        now_ns - analysis->launcher_checked_ns < FIPS_SECOND)
        return false;
    analysis->launcher_checked_ns = now_ns;
    int saved_errno = errno;
    if (!fips_launcher_is_alive(analysis->launcher))
        analysis->launcher->session->closed = true;
    errno = saved_errno;
    return analysis->launcher->session->closed;
}

static void add_to_live_table(void *sink, const struct fips_frame *frame)
{
    struct fips_own_analysis *analysis = sink;
    if (!analysis->live && fips_has_live_tables(analysis->settings))
        analysis->live = fips_pages_create(sizeof *analysis->live);
    if (analysis->live &&
        fips_live_table_add(analysis->live, analysis->settings, &analysis->run->catalog, frame)) {
        struct fips_text text = {0};
        fips_live_table_print(analysis->live, analysis->settings, &analysis->run->catalog,
                              fips_stderr.terminal, &text);
        fips_messages_print(&text);
        fips_text_free(&text);
    }
}

static void add_frame(void *sink, const struct fips_frame *frame)
{
    struct fips_own_analysis *analysis = sink;
    struct fips_ring_writer *ring = &analysis->capture->writer.ring;
    if (ring->shared && has_lost_launcher(analysis, frame->start_ns)) {
        ring->shared = NULL;
        analysis->is_active = true;
    }
    if (!analysis->is_active)
        return;
    struct fips_catalog *catalog = &analysis->run->catalog;
    if (analysis->descriptions && analysis->descriptions->have_changed)
        fips_descriptions_update(analysis->descriptions, catalog, fips_capture_sink.name,
                                 analysis->capture);
    analysis->run->on_new_frame = add_to_live_table;
    analysis->run->data = analysis;
    fips_run_add(analysis->run, frame);
}

static void restart(void *sink, bool keep)
{
    struct fips_own_analysis *analysis = sink;
    if (analysis->is_active)
        fips_run_restart(analysis->run, keep);
}

static void stop(void *sink)
{
    struct fips_own_analysis *analysis = sink;
    if (!analysis->is_active)
        return;
    fips_run_finish(analysis->run);
    if (analysis->run->totals.sums.frames && !fips_launcher_will_report(analysis->launcher))
        print_final_report(analysis);
    if (analysis->descriptions)
        fips_descriptions_free(analysis->descriptions);
}

const struct fips_sink_calls fips_own_analysis_sink = {.source = see_source,
                                                       .name = see_name,
                                                       .row = see_row,
                                                       .frame = add_frame,
                                                       .restart = restart,
                                                       .stop = stop};
