#include "gl/intercept/context.h"

#include <stdlib.h>

#include "base/util.h"
#include "gl/measure/filmstrip/filmstrip.h"
#include "gl/measure/hw_counters/selection.h"
#include "gl/state/api_counters/draws.h"
#include "gl/state/scopes/passes.h"
#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"

struct fips_context *fips_context_create(struct fips_registration *registration,
                                         const struct fips_window_system *system,
                                         fips_function neighbour)
{
    struct fips_driver driver = {0};
    if (!fips_driver_init(&driver, system, neighbour) || !fips_process_start(driver.renderer))
        return NULL;
    struct fips_context *context = calloc(1, sizeof *context);
    if (!context || !fips_part_init(&context->part)) {
        FIPS_WARN_ONCE("out of memory; a context is not measured");
        free(context);
        return NULL;
    }
    context->registration = registration;
    context->group = registration->group;
    context->driver = driver;
    fips_draw_counts_init(&context->draws);
    fips_timer_init(context);
    fips_passes_init(context);
    if (fips_settings.control)
        fips_hw_counter_selection_widen(&fips_hw_counter_selection, context);
    return context;
}

void fips_context_destroy(struct fips_context *context)
{
    if (!context)
        return;
    fips_queries_abandon(&context->timer, false);
    fips_queries_free(&context->timer.queries);
    fips_hw_counters_destroy(context->timer.hw_counters);
    fips_timeline_destroy(context->timer.timeline);
    fips_map_clear(&context->rows, NULL);
    fips_map_clear(&context->shaders.pipelines, free);
    fips_filmstrip_destroy(context->filmstrip);
    fips_scope_free(&context->scope);
    fips_part_free(&context->part);
    free(context);
}

FIPS_EACH_FRAME void fips_context_pause(struct fips_context *context)
{
    if (context->timer.span.row && fips_context_may_time(context))
        fips_timer_switch_clocked(context, 0, 0, 1);
}

void fips_context_barrier(struct fips_context *context)
{
    if (context->timer.method == FIPS_METHOD_SERIAL)
        fips_context_pause(context);
}

FIPS_EACH_FRAME void fips_context_hand_over(struct fips_context *context)
{
    fips_fast_path_close();
    fips_draw_counts_take(&context->draws, &context->part.counters);
    context->timer.frame_draws += context->part.counters.draw_calls;
    context->part.method = context->timer.method;
    context->part.quick_calls = fips_thread.quick_calls;
    fips_thread.quick_calls = 0;
    context->part.awaited_spans = context->timer.queries.unclaimed_spans;
    struct fips_samples *samples =
        context->timer.hw_counters ? &context->timer.hw_counters->samples : NULL;
    context->part.awaited_samples = samples ? samples->end - samples->claimed : 0;
    struct fips_timeline *timeline = context->timer.timeline;
    if (timeline) {
        context->part.timeline = timeline->spans;
        context->part.timeline_count = timeline->count;
        context->part.timeline_omitted = timeline->omitted;
        timeline->omitted = timeline->count = 0;
    }
    struct fips_receipt receipt = fips_recorder_add_part(fips_the_recorder, &context->part);
    fips_queries_claim(&context->timer.queries, receipt);
    if (samples)
        fips_samples_claim(samples, receipt.record);
    fips_part_clear(&context->part);
}
