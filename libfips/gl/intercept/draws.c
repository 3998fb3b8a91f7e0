#include "gl/intercept/draws.h"

#include "gl/state/draws/rows.h"
#include "gl/state/draws/state.h"

static enum fips_run_rule rule_for(const struct fips_context *context, uint32_t base)
{
    const struct fips_gl_state *state = &context->state;
    const struct fips_timer *timer = &context->timer;
    const struct fips_draw_state *draws = state->by_draw;
    /* A run stays within one shader, group and pass, so that their times are measured as ever. */
    if (base != draws->run_base || state->slicer.row != draws->run_row)
        return FIPS_RUN_MUST_BEGIN;
    /* Call stacks, counters and the timeline cannot be shared out. */
    if (state->scope.site_tools || timer->hw_counters || timer->timeline)
        return FIPS_RUN_MAY_REPEAT;
    return timer->span.row ? FIPS_RUN_IS_TIMED : FIPS_RUN_MAY_JOIN;
}

uint32_t fips_draw_enter_run(struct fips_context *context, const struct fips_row *key,
                             uint32_t base)
{
    struct fips_gl_state *state = &context->state;
    struct fips_draw_state *draws = state->by_draw;
    fips_draw_rows_find(state, key, base);
    uint32_t row = draws->draw.row;
    if (!state->part.tables->cells[row].row)
        fips_slicer_meet(&state->slicer, &state->part, row);
    if (fips_draw_runs_cut(&draws->runs, &state->slicer.plan, &draws->draw,
                           rule_for(context, base))) {
        /* Draws without a row of their own begin runs too. */
        if (context->timer.span.row == row)
            fips_timer_pause(&context->timer);
        state->slicer.row = 0;
        draws->run_base = base;
        draws->run_row = row;
    }
    return draws->run_row;
}

uint32_t fips_draw_join_span(struct fips_context *context)
{
    struct fips_draw_state *draws = context->state.by_draw;
    struct fips_span *span = &context->timer.span;
    if (span->row == draws->run_row)
        span->run = fips_draw_runs_add(&draws->runs, span->run, &draws->draw);
    return draws->draw.row;
}
