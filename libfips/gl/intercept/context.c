#include "gl/intercept/context.h"

#include <stdlib.h>

#include "base/util.h"
#include "gl/intercept/audit.h"
#include "gl/state/draws/rows.h"
#include "gl/state/lifetime.h"
#include "gl/state/scopes/passes.h"
#include "runtime/messages.h"

/* A driver's own thread has no context, and so no row. */
static uint32_t current_row(void)
{
    const struct fips_context *context = fips_thread.context;
    if (!context)
        return 0;
    return fips_thread.steady_epoch && fips_thread.draw_row && !fips_thread.inside
               ? fips_thread.draw_row
           : fips_thread.inside ? context->latest_row
                                : 0;
}

struct fips_context *fips_context_create(struct fips_process *process,
                                         struct fips_registration *registration,
                                         const struct fips_window_system *system,
                                         fips_function neighbour)
{
    struct fips_driver driver = {0};
    if (!fips_driver_init(&driver, system, neighbour) || !process->start(driver.renderer))
        return NULL;
    const struct fips_recorder_setup *setup = fips_recorder_setup(process->recorder);
    fips_thread_clock_start(&fips_thread.clock, setup->cpu_clock_cost_ns);
    struct fips_context *context = calloc(1, sizeof *context);
    if (!context || !fips_counts_init(&context->state.counts) ||
        !fips_slicer_init(&context->state.slicer, setup->catalog)) {
        FIPS_WARN_ONCE("out of memory; a context is not measured");
        if (context)
            fips_counts_free(&context->state.counts);
        free(context);
        return NULL;
    }
    struct fips_gl_state *state = &context->state;
    state->recorder = process->recorder;
    state->settings = setup->settings;
    state->group = registration->group;
    state->driver = driver;
    state->scope.site_tools = state->settings->stacks ? &process->site_tools : NULL;
    uint32_t context_number = ++process->contexts_made;
    fips_draw_counts_init(&state->draws);
    fips_timer_init(&context->timer, state, &process->hw_counters, context_number);
    context->tracer.timer = &context->timer;
    fips_passes_init(state, context_number);
    if (state->settings->by == FIPS_BY_DRAW)
        fips_draw_rows_start(state);
    if (state->settings->control)
        fips_hw_counter_selection_widen(&process->hw_counters, state);
    if (state->settings->filmstrip)
        context->filmstrip =
            fips_filmstrip_create(&context->timer, registration->handle, &registration->destroyed);
    if (fips_schedule_is_needed(state->settings))
        context->experiments = fips_experiments_create(&context->timer, process->schedule);
    if (state->settings->why)
        context->listener = fips_listener_create(state, current_row);
    return context;
}

void fips_context_destroy(struct fips_context *context)
{
    if (!context)
        return;
    fips_timer_abandon(&context->timer, false);
    fips_queries_free(&context->timer.queries);
    fips_hw_counters_destroy(context->timer.hw_counters);
    fips_pages_destroy(context->timer.timeline, sizeof(struct fips_timeline));

    fips_map_clear(&context->repeats.values, NULL);
    fips_tracer_free(&context->tracer);
    fips_audit_destroy(context->audit);
    fips_experiments_destroy(context->experiments);
    fips_filmstrip_destroy(context->filmstrip);
    fips_slicer_free(&context->state.slicer);
    fips_state_free(&context->state);
    free(context);
}

FIPS_EACH_FRAME void fips_context_hand_over(struct fips_context *context)
{
    struct fips_counts *counts = &context->state.counts;
    fips_fast_path_close();
    fips_draw_counts_take(&context->state.draws, &counts->counters);
    counts->tid = fips_thread.clock.tid;
    counts->method = context->timer.method;
    counts->source = fips_timer_source(&context->timer);
    /* With --sample, the user has chosen the frames, and none may go without its spans. */
    counts->may_retime = context->timer.batches.may_flush && !context->state.settings->sample;
    counts->awaited_intervals = context->timer.queries.unclaimed_intervals;
    counts->costs.laps = fips_thread.clock.laps;
    fips_thread.clock.laps = 0;
    counts->costs.quick_calls = fips_thread.quick_calls;
    fips_thread.quick_calls = 0;
    counts->awaited_spans = context->timer.queries.unclaimed_spans;
    struct fips_samples *samples =
        context->timer.hw_counters ? &context->timer.hw_counters->samples : NULL;
    counts->awaited_samples = samples ? samples->end - samples->claimed : 0;
    struct fips_timeline *timeline = context->timer.timeline;
    if (timeline) {
        counts->timeline = timeline->spans;
        counts->timeline_count = timeline->count;
        counts->timeline_omitted = timeline->omitted;
        timeline->omitted = timeline->count = 0;
    }
    if (context->audit)
        fips_audit_hand_over(context->audit, context->state.recorder);
    if (context->tracer.traced)
        fips_tracer_hand_over(&context->tracer);
    struct fips_receipt receipt = fips_recorder_add_counts(context->state.recorder, counts);
    fips_queries_claim(&context->timer.queries, receipt);
    if (samples)
        fips_samples_claim(samples, receipt.record);
    fips_counts_clear(counts);
}

FIPS_EACH_FRAME void fips_context_flushing(struct fips_context *context, bool is_last)
{
    fips_timer_flushing(&context->timer, is_last);
    if (!context->timer.is_busy || context->timer.drained) {
        context->state.slicer.is_held = true;
        fips_thread.open_epoch = 0;
    }
}

FIPS_EACH_FRAME void fips_context_collect(struct fips_context *context, enum fips_urgency urgency)
{
    if (fips_timer_collect(&context->timer, urgency))
        return;
    FIPS_WARN_ONCE("the driver's timer always reads 0; using serial");
    fips_context_give_up_queries(context);
}

void fips_context_catch_up(struct fips_context *context)
{
    fips_context_hand_over(context);
    fips_context_collect(context, FIPS_AT_ONCE);
}

void fips_context_give_up_queries(struct fips_context *context)
{
    struct fips_timer *timer = &context->timer;
    if (timer->timing->drains)
        return;
    fips_context_flushing(context, true);
    fips_context_hand_over(context);
    /* Serial is about to drain the GPU anyway, so the results in flight cost nothing to keep. */
    if (fips_state_may_drain(&context->state))
        context->state.driver.Finish();
    fips_timer_set_method(timer, FIPS_METHOD_SERIAL);
    fips_context_collect(context, FIPS_AT_ONCE);
    fips_timer_abandon(timer, true);
    fips_queries_delete_all(&timer->queries);
}
