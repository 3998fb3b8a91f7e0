#include "gl/intercept/call.h"

#include "base/util.h"
#include "gl/intercept/boundaries.h"
#include "gl/state/scopes/passes.h"
#include "gl/state/scopes/sites.h"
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
    struct fips_row key = {.op = op, .group = state->scope.group};
    if (op == FIPS_OP_SHADER)
        key.shader = fips_shader_selected(state, is_dispatch);
    if (fips_op_traits[op] & FIPS_RENDERS && !is_dispatch)
        key.pass = fips_pass_selected(state);
    if (key.pass && state->scope.whole_passes)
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

/* Joins or opens the call's span. Reading the clock costs more than a cheap draw does, so under the
 * query methods only a random sample of a busy frame's draws is clocked. */
static inline void start_timed(struct fips_call *call, uint32_t row)
{
    struct fips_context *context = call->context;
    struct fips_timer *timer = &context->timer;
    unsigned stands_for = call->clocked ? 1 : fips_timer_sample_clock(timer);
    call->clocked = stands_for > 0;
    uint32_t site_row = 0;
    if (context->state.scope.program_path) {
        uint64_t start_ns = fips_timer_read_clock(timer);
        site_row = fips_site_row(&context->state, row, call->caller);
        context->state.part.timing_ns += fips_timer_read_clock(timer) - start_ns;
    }

    bool joins = timer->span.row == row && timer->span.site_row == site_row;
    if (!joins && fips_state_may_time(&context->state)) {
        if (FIPS_UNLIKELY(context->state.part.dropped_spans >= DROPS_BETWEEN_POLLS))
            fips_context_catch_up(context);
        if (call->clocked)
            call->start_ns = fips_timer_switch_clocked(timer, row, site_row, stands_for);
        else if (!fips_timer_chain(timer, row, site_row))
            fips_timer_switch(timer, row, site_row);
        joins = true;
    }
    if (joins)
        timer->span.calls++;
    else
        timer->drained = false;
    if (site_row)
        (call->site_cell = fips_part_cell(&context->state.part, site_row))->calls++;
}

static inline void begin(struct fips_call *call, uint32_t row, bool on_gpu)
{
    struct fips_context *context = call->context;
    call->site_cell = NULL;
    call->start_ns = 0;
    context->state.part.full_calls++;
    if (!on_gpu)
        fips_timer_pause(&context->timer);
    else if (context->state.epoch & FIPS_EPOCH_TIMED)
        start_timed(call, row);
    call->cell = fips_part_cell(&context->state.part, row);
    if (call->clocked && !call->start_ns)
        call->start_ns = fips_timer_read_clock(&context->timer);
}

__attribute__((flatten)) void fips_call_start_steady_draw(struct fips_call *call)
{
    call->first_draw_of = 0;
    call->clocked = false;
    begin(call, fips_thread.draw_row, true);
    call->cell->calls++;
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
    call->first_draw_of = first_draw ? key.shader : 0;
    call->clocked = !is_shader || first_draw;
    context->state.part.changes += !is_shader;
    begin(call, row, traits & FIPS_ON_GPU);
    call->cell->calls += kind != FIPS_CALL_UNCOUNTED;
    if (is_shader && kind == FIPS_CALL_PLAIN)
        steady_if_possible(context, row);
}

FIPS_EACH_FRAME void fips_call_stop_clock(struct fips_call *call)
{
    struct fips_context *context = call->context;
    uint64_t cpu_ns = call->cpu_ns = fips_timer_read_clock(&context->timer) - call->start_ns;
    struct fips_cell clocked = {.clocked_calls = 1, .cpu_ns = cpu_ns};
    fips_cell_add(call->cell, &clocked);
    if (call->site_cell)
        fips_cell_add(call->site_cell, &clocked);
    if (context->timer.span.row == call->cell->row) {
        context->timer.span.cpu_ns += cpu_ns;
        context->timer.span.returned_ns = context->timer.last_clock_ns;
    } else if (FIPS_UNLIKELY(context->timer.timeline) && context->state.epoch & FIPS_EPOCH_TIMED) {
        fips_timeline_add(context->timer.timeline,
                          (struct fips_frame_span){.row = call->cell->row,
                                                   .calls = 1,
                                                   .cpu_start_ns = call->start_ns,
                                                   .cpu_ns = cpu_ns});
    }
    if (call->first_draw_of)
        fips_blame_add(
            &context->state.part.first_draws,
            &(struct fips_blame){cpu_ns, cpu_ns,
                                 fips_shader_number(context->state.recorder, call->first_draw_of)});
}
