#include "contexts/call.h"

#include "base/clock.h"
#include "base/util.h"
#include "frames/boundaries.h"
#include "frames/names.h"
#include "shaders/selection.h"

static uint64_t row_key(enum fips_op op, uint32_t shader)
{
    return (uint64_t)shader << 8 | op;
}

static uint32_t row_for(struct fips_context *context, enum fips_op op, uint32_t shader)
{
    uint64_t key = row_key(op, shader);
    uint32_t row = (uint32_t)fips_map_get(&context->rows, key);
    if (!row && (row = fips_row_find(op, shader)))
        fips_map_put(&context->rows, key, row);
    return row;
}

void fips_call_retarget_draws(struct fips_context *context)
{
    uint32_t row = 0;
    if (fips_thread.open_epoch && context->shaders.draw)
        row =
            (uint32_t)fips_map_get(&context->rows, row_key(FIPS_OP_SHADER, context->shaders.draw));
    if (row)
        fips_thread.draw_cell = fips_part_cell(&context->part, row);
    else
        fips_fast_path_close();
}

static void open_fast_path(const struct fips_call *call)
{
    const struct fips_context *context = call->context;
    if (!(context->epoch & FIPS_EPOCH_BY_CLOCK) && fips_context_may_time(context) &&
        !context->adopted) {
        fips_thread.draw_cell = call->cell;
        fips_thread.open_epoch = context->epoch;
    }
}

/* Joins or opens the call's span. Reading the clock costs more than a cheap draw does, so under the
 * query methods only a random sample of a busy frame's draws is clocked. */
static void start_timed(struct fips_call *call, uint32_t row)
{
    struct fips_context *context = call->context;
    struct fips_timer *timer = &context->timer;
    unsigned stands_for = call->clocked ? 1 : fips_timer_sample_clock(timer);
    call->clocked = stands_for > 0;

    if (timer->span.row != row && fips_context_may_time(context)) {
        if (call->clocked)
            call->start_ns = fips_timer_switch_clocked(context, row, stands_for);
        else
            fips_timer_switch(context, row);
    }
    if (timer->span.row == row)
        timer->span.calls++;
    else
        timer->drained = false;
}

void fips_call_start(struct fips_call *call, enum fips_op op, enum fips_call_kind kind)
{
    struct fips_context *context = call->context;
    unsigned traits = fips_op_traits[op];
    if (context->primitive == FIPS_MAYBE_INSIDE_BEGIN && kind != FIPS_CALL_LIST)
        context->primitive = FIPS_OUTSIDE_BEGIN;
    if (context->list_mode == GL_COMPILE && traits & FIPS_LISTABLE)
        return;
    if (FIPS_UNLIKELY(context->epoch != fips_current_epoch() ||
                      context->epoch & FIPS_EPOCH_BY_CLOCK))
        fips_frame_follow(context);

    bool is_shader = op == FIPS_OP_SHADER;
    uint32_t shader = is_shader ? fips_shader_selected(context, kind == FIPS_CALL_DISPATCH) : 0;
    uint32_t row = row_for(context, op, shader);
    if (!row)
        return;
    call->op = op;
    call->cell = fips_part_cell(&context->part, row);
    call->cell->calls++;
    call->clocked = !is_shader;
    call->start_ns = 0;
    context->part.full_calls++;
    context->part.changes += !is_shader;

    if (!(traits & FIPS_ON_GPU))
        fips_context_pause(context);
    else if (context->epoch & FIPS_EPOCH_TIMED)
        start_timed(call, row);
    else if (is_shader && kind == FIPS_CALL_PLAIN)
        open_fast_path(call);
    if (call->clocked && !call->start_ns)
        call->start_ns = fips_timer_read_clock(context);
}

void fips_call_stop(struct fips_call *call)
{
    if (!call->cell || !call->clocked)
        return;
    struct fips_context *context = call->context;
    uint64_t cpu_ns = fips_timer_read_clock(context) - call->start_ns;
    call->cell->clocked_calls++;
    call->cell->cpu_ns += cpu_ns;
    if (context->timer.span.row == call->cell->row)
        context->timer.span.cpu_ns += cpu_ns;
}
