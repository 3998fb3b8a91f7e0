#include "gl/intercept/call.h"

#include "base/util.h"
#include "gl/intercept/audit.h"
#include "gl/intercept/boundaries.h"
#include "gl/intercept/draws.h"
#include "gl/state/draws/rows.h"
#include "gl/state/draws/state.h"
#include "gl/state/scopes/passes.h"
#include "gl/state/scopes/sites.h"
#include "gl/state/shaders/roles.h"
#include "gl/state/shaders/selection.h"
#include "recorder/names.h"

/* When the queries have run out, a frame that never ends still looks for results this often. */
enum {
    DROPS_BETWEEN_POLLS = 4096
};

static uint32_t row_for(struct fips_gl_state *state, struct fips_row key, bool *first_draw)
{
    uint64_t packed = fips_row_hash(&key);
    uint32_t row = (uint32_t)fips_map_get(&state->rows, packed);
    if (!row && (row = fips_row_find(state->recorder, key, first_draw)) &&
        state->rows.count < 2 * (size_t)FIPS_MAX_ROWS)
        fips_map_put(&state->rows, packed, row);
    return row;
}

static struct fips_row key_for(struct fips_gl_state *state, enum fips_op op, bool is_dispatch)
{
    struct fips_row key = {.op = op, .group = state->scope.groups.innermost};
    if (op == FIPS_OP_SHADER)
        key.shader = fips_shader_selected(state, is_dispatch);
    if (is_dispatch || !(fips_op_traits[op] & FIPS_RENDERS)) {
        key.pass =
            is_dispatch ? fips_pass_of_dispatch(state, key.shader) : state->scope.texture_pass;
        return key;
    }
    key.pass = fips_pass_selected(state);
    if (state->scope.whole_passes)
        key = (struct fips_row){
            .op = FIPS_OP_SHADER, .shader = FIPS_MERGED_SHADERS, .pass = key.pass};
    return key;
}

static void steady_if_possible(struct fips_context *context, uint32_t row)
{
    if (!(context->state.epoch & FIPS_EPOCH_BY_CLOCK) && fips_state_may_time(&context->state) &&
        !context->in_doubt) {
        fips_thread.steady_epoch = context->state.epoch;
        fips_fast_path_set_row(&context->state, row);
    }
}

/* Joins or opens the call's span. False if it goes untimed after all. */
static inline bool start_timed(struct fips_call *call, uint32_t row)
{
    struct fips_context *context = call->context;
    struct fips_gl_state *state = &context->state;
    struct fips_timer *timer = &context->timer;
    uint32_t site_row = 0;
    if (state->scope.site_tools) {
        int64_t begun = fips_timer_begin_work(timer);
        site_row = fips_site_row(state, row, call->caller);
        state->counts.costs.spans_ns += fips_timer_end_work(timer, begun);
    }
    /* A drained span includes its calls' own time, and a timeline shows that. */
    bool clocked = call->clocked || timer->timing->drains || timer->timeline;
    if (timer->span.row != row || timer->span.site_row != site_row) {
        if (!fips_state_may_time(state) || !fips_timer_may_open(timer) ||
            !fips_slicer_spend(&state->slicer))
            return false;
        if (FIPS_UNLIKELY(state->counts.dropped_spans >= DROPS_BETWEEN_POLLS))
            fips_context_catch_up(context);
        if (context->swaps && !state->scope.draw_framebuffer &&
            fips_row_framebuffer(state->slicer.catalog, &state->slicer.catalog->rows[row]))
            FIPS_TIMER_STEP(timer, await_window);
        fips_timer_switch(timer, row, site_row, clocked);
    }
    timer->span.calls++;
    timer->batches.calls++;
    call->clocked = clocked;
    if (site_row)
        (call->site_cell = fips_counts_cell(&state->counts, site_row))->calls++;
    return true;
}

static inline void begin_gpu_work(struct fips_call *call, uint32_t row)
{
    struct fips_gl_state *state = &call->context->state;
    struct fips_timer *timer = &call->context->timer;
    call->context->first_polled = 0;
    if (FIPS_UNLIKELY(fips_slicer_count_call(&state->slicer, &state->counts, row)))
        fips_timer_pause(timer);
    fips_slicer_enter(&state->slicer, &state->counts, row);
    if (!timer->is_busy && fips_state_may_time(state))
        fips_timer_begin_interval(timer);
    if (!state->slicer.wants || !start_timed(call, row)) {
        fips_timer_pause(timer);
        timer->drained = false;
    }
    state->slicer.is_held = state->slicer.plan.clocked || timer->span.row || !timer->is_busy;
}

static inline void begin(struct fips_call *call, uint32_t row)
{
    struct fips_context *context = call->context;
    context->state.counts.costs.full_calls++;
    call->cell = fips_counts_cell(&context->state.counts, row);
    if (call->clocked)
        fips_thread_clock_lap(context->timer.clock, FIPS_IN_PROGRAM);
}

static __attribute__((noinline, flatten)) void start_steady_draw(struct fips_call *call,
                                                                 uint32_t row)
{
    struct fips_gl_state *state = &call->context->state;
    call->first_draw_of = 0;
    call->site_cell = NULL;
    call->activity = FIPS_IN_CALL;
    call->clocked = state->slicer.plan.clocked;
    begin_gpu_work(call, row);
    begin(call, row);
    call->cell->calls++;
    if (fips_thread.steady_epoch)
        fips_fast_path_set_row(state, row);
}

/* Most draws of a timed slice only join the open query's span, or begin the next. */
void fips_call_start_steady_draw(struct fips_call *call)
{
    struct fips_gl_state *state = &call->context->state;
    struct fips_timer *timer = &call->context->timer;
    uint32_t row = call->context->latest_row = fips_thread.draw_row;
    bool is_plain =
        timer->chains && timer->span.query && state->slicer.wants && state->slicer.row == row;
    if (is_plain && timer->span.row != row && (is_plain = fips_slicer_spend(&state->slicer)))
        fips_timer_switch(timer, row, 0, false);
    if (!is_plain) {
        start_steady_draw(call, row);
        return;
    }
    call->clocked = false;
    (call->cell = fips_thread.draw_cell)->calls++;
    timer->span.calls++;
    state->counts.costs.full_calls++;
}

static enum fips_activity activity_of(enum fips_op op, bool is_first_draw)
{
    if (op == FIPS_OP_COMPILE || is_first_draw)
        return FIPS_IN_DRIVER_CALL;
    if (op == FIPS_OP_SWAP)
        return FIPS_IN_SWAP;
    return op == FIPS_OP_SYNC || fips_op_traits[op] & FIPS_READS_BACK ? FIPS_IN_WAITING_CALL
                                                                      : FIPS_IN_CALL;
}

bool fips_call_repeats(struct fips_call *call, GLenum mode)
{
    struct fips_context *context = call->context;
    struct fips_gl_state *state = &context->state;
    fips_state_assume_outside(state);
    if (state->list_mode == GL_COMPILE)
        return false;
    if (state->epoch != fips_current_epoch())
        fips_frame_follow(context);
    if (!context->has_experiment)
        return false;
    struct fips_row key = key_for(state, FIPS_OP_SHADER, mode == FIPS_DISPATCH_MODE);
    uint32_t row = row_for(state, key, &context->is_first_draw);
    if (context->is_first_draw)
        return false;
    if (row && state->by_draw) {
        fips_draw_rows_find(state, &key, row);
        row = state->by_draw->draw.row;
    }
    return row && fips_experiments_repeat(context->experiments, row, mode);
}

/* Whether the call comes between two draws of a tiler's pass, and need not end that pass. */
static bool stays_in_pass(const struct fips_context *context, enum fips_op op)
{
    const struct fips_gl_state *state = &context->state;
    uint32_t pass = state->slicer.catalog->rows[state->slicer.row].pass;
    return pass && pass == state->scope.pass &&
           (op == FIPS_OP_BUFFER_DATA || op == FIPS_OP_TEX_IMAGE || op == FIPS_OP_MAP_BUFFER ||
            op == FIPS_OP_COMPILE);
}

FIPS_EACH_FRAME void fips_call_start_any(struct fips_call *call, enum fips_op op,
                                         enum fips_call_kind kind)
{
    struct fips_context *context = call->context;
    unsigned traits = fips_op_traits[op];
    if (kind != FIPS_CALL_LIST)
        fips_state_assume_outside(&context->state);
    if (context->state.list_mode == GL_COMPILE && traits & FIPS_LISTABLE)
        return;
    if (FIPS_UNLIKELY(context->state.epoch != fips_current_epoch() ||
                      context->state.epoch & FIPS_EPOCH_BY_CLOCK))
        fips_frame_follow(context);

    bool is_shader = op == FIPS_OP_SHADER, first_draw = false;
    struct fips_row key = key_for(&context->state, op, kind == FIPS_CALL_DISPATCH);
    uint32_t row = row_for(&context->state, key, &first_draw);
    if (!row)
        return;
    if (FIPS_UNLIKELY(context->is_first_draw)) {
        first_draw = true;
        context->is_first_draw = false;
    }
    if (first_draw)
        fips_role_meet_shader(&context->state);
    if (FIPS_UNLIKELY(context->tracer.traced))
        fips_trace_work(context->tracer.traced, row, op, kind == FIPS_CALL_LIST);
    context->latest_row = row;
    call->first_draw_of = first_draw ? key.shader : 0;
    call->site_cell = NULL;
    call->activity = activity_of(op, first_draw);
    call->clocked = !is_shader || first_draw || context->state.slicer.plan.clocked;
    bool is_in_bundle = FIPS_UNLIKELY(context->state.by_draw) && is_shader;
    if (is_in_bundle)
        row = fips_draw_enter_bundle(context, &key, row);
    bool is_apart = kind == FIPS_CALL_DISPATCH && context->timer.batches.splits_compute;
    if (FIPS_UNLIKELY(is_apart))
        FIPS_TIMER_STEP(&context->timer, begin_dispatch);
    if (FIPS_UNLIKELY(context->state.scope.whole_passes) && stays_in_pass(context, op))
        fips_fast_path_close();
    else if (traits & FIPS_ON_GPU)
        begin_gpu_work(call, row);
    else if (op == FIPS_OP_SWAP || op == FIPS_OP_SYNC)
        fips_context_flushing(context, op == FIPS_OP_SWAP || !context->swaps);
    else
        fips_timer_pause(&context->timer);
    if (FIPS_UNLIKELY(is_apart))
        fips_timer_end_dispatch(&context->timer);
    if (FIPS_UNLIKELY(kind == FIPS_CALL_DISPATCH) && context->timer.drainer.threads_do_all) {
        call->clocked = true;
        fips_drainer_begin_dispatch(&context->timer.drainer);
    }
    begin(call, is_in_bundle ? fips_draw_join_span(context) : row);
    call->cell->calls += kind != FIPS_CALL_UNCOUNTED;
    if (is_shader && kind == FIPS_CALL_PLAIN && !is_in_bundle)
        steady_if_possible(context, row);
    if (FIPS_UNLIKELY(context->has_experiment))
        fips_experiments_meet(context->experiments, call->cell->row,
                              kind == FIPS_CALL_LIST ? FIPS_REFUSED_LIST : FIPS_REFUSED_CALL);
    if (FIPS_UNLIKELY(context->has_experiment || context->tracer.traced))
        fips_fast_path_close();
}

FIPS_EACH_FRAME void fips_call_stop_clock(struct fips_call *call)
{
    struct fips_context *context = call->context;
    struct fips_timer *timer = &context->timer;
    struct fips_lap lap = fips_thread_clock_lap(timer->clock, call->activity);
    if (FIPS_UNLIKELY(fips_thread.audited))
        fips_audit_add_lap(lap);
    uint64_t cpu_ns = call->cpu_ns = lap.run_ns;
    struct fips_cell clocked = {.clocked_calls = 1, .cpu_ns = cpu_ns, .wait_ns = lap.wait_ns};
    fips_cell_add(call->cell, &clocked);
    if (call->site_cell)
        fips_cell_add(call->site_cell, &clocked);
    /* A shorter call that ran throughout is more likely working than spinning. */
    if (lap.wait_ns ||
        (cpu_ns >= (call->activity == FIPS_IN_SWAP ? FIPS_LONG_CALL_NS / 8 : FIPS_LONG_CALL_NS) &&
         call->activity != FIPS_IN_DRIVER_CALL))
        fips_thread_clock_note_long_call(timer->clock, lap, call->cell->row);
    uint64_t compute_ns = FIPS_UNLIKELY(timer->drainer.is_dispatching)
                              ? fips_drainer_end_dispatch(&timer->drainer, lap.wait_ns)
                              : 0;
    if (timer->span.row == call->cell->row || timer->span.bundle) {
        /* The work that a call waits for is its span's, and the threads' clocks have it already. */
        timer->span.cpu_ns += cpu_ns + (timer->drainer.threads_do_all ? compute_ns : lap.wait_ns);
        timer->span.returned_ns = lap.start_ns + cpu_ns + lap.wait_ns;
    } else if (FIPS_UNLIKELY(timer->timeline) && context->state.epoch & FIPS_EPOCH_TIMED) {
        fips_timeline_add(timer->timeline,
                          (struct fips_frame_span){.row = call->cell->row,
                                                   .calls = 1,
                                                   .cpu_start_ns = lap.start_ns,
                                                   .cpu_ns = cpu_ns + lap.wait_ns});
    }
    if (call->first_draw_of)
        fips_blame_add(
            &context->state.counts.first_draws,
            &(struct fips_blame){cpu_ns, cpu_ns,
                                 fips_shader_number(context->state.recorder, call->first_draw_of)});
}
