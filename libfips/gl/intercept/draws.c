#include "gl/intercept/draws.h"

#include "gl/state/draws/rows.h"

enum {
    SEARCH_COST = 2 /* in full wrappers */
};

static enum fips_bundle_rule rule_for(const struct fips_context *context)
{
    const struct fips_timer *timer = &context->timer;
    /* Call stacks, counters and the timeline cannot be shared out. */
    if (context->state.scope.site_tools || timer->hw_counters || timer->timeline)
        return FIPS_BUNDLE_MAY_REPEAT;
    return timer->span.row ? FIPS_BUNDLE_IS_TIMED : FIPS_BUNDLE_MAY_JOIN;
}

static struct fips_cell *cell_of_draw(struct fips_gl_state *state)
{
    uint32_t row = state->by_draw->draw.row;
    struct fips_cell *cell = &state->counts.tables->cells[row];
    if (!cell->row)
        fips_slicer_meet(&state->slicer, &state->counts, row);
    return cell;
}

static void begin_bundle(struct fips_context *context, uint32_t base, const struct fips_cell *cell)
{
    struct fips_gl_state *state = &context->state;
    struct fips_draw_state *draws = state->by_draw;
    fips_bundles_begin(&draws->bundles, &state->slicer.plan, &draws->draw, context->timer.span.row);
    /* The draws that share a row make several bundles. */
    if (context->timer.span.row == cell->row)
        fips_timer_pause(&context->timer);
    state->slicer.row = 0;
    draws->bundles.is_probe &= !cell->sought && state->slicer.plan.sought_spans;
    draws->bundle_base = base;
    draws->bundle_row = cell->row;
}

uint32_t fips_draw_enter_bundle(struct fips_context *context, const struct fips_row *key,
                                uint32_t base)
{
    struct fips_gl_state *state = &context->state;
    struct fips_draw_state *draws = state->by_draw;
    fips_draw_rows_find(state, key, base);
    state->counts.costs.full_calls += SEARCH_COST;
    const struct fips_cell *cell = cell_of_draw(state);
    /* A bundle stays within one shader, group and pass, so that their times are measured as ever.
     */
    if (base != draws->bundle_base || state->slicer.row != draws->bundle_row ||
        !fips_bundles_join(&draws->bundles, &draws->draw, rule_for(context)))
        begin_bundle(context, base, cell);
    fips_draw_rows_count(draws);
    if (draws->bundles.is_probe)
        fips_cell_set_sought(fips_counts_cell(&state->counts, draws->bundle_row), true);
    return draws->bundle_row;
}

uint32_t fips_draw_join_span(struct fips_context *context)
{
    struct fips_gl_state *state = &context->state;
    struct fips_draw_state *draws = state->by_draw;
    struct fips_span *span = &context->timer.span;
    if (draws->bundles.is_probe) {
        fips_cell_set_sought(fips_counts_cell(&state->counts, draws->bundle_row), false);
        draws->bundles.is_probe = !state->slicer.in_slice && state->slicer.wants;
    }
    if (span->row == draws->bundle_row)
        span->bundle = fips_bundles_add(&draws->bundles, span->bundle, &draws->draw);
    /* Without a row, a steady epoch opens nothing but fips_draw_join_untimed. */
    bool is_steady = draws->call.kind < FIPS_DRAW_LIST && !(state->epoch & FIPS_EPOCH_BY_CLOCK) &&
                     fips_state_may_time(state) && !context->in_doubt;
    fips_thread.steady_epoch = is_steady ? state->epoch : 0;
    fips_thread.draw_row = 0;
    return draws->draw.row;
}

struct fips_cell *fips_draw_join_untimed(struct fips_context *context)
{
    struct fips_gl_state *state = &context->state;
    struct fips_draw_state *draws = state->by_draw;
    if (fips_thread.steady_epoch != fips_current_epoch() || state->slicer.wants ||
        state->slicer.is_held || state->slicer.row != draws->bundle_row ||
        !fips_draw_rows_recall(state, draws->bundle_base) ||
        !fips_bundles_join(&draws->bundles, &draws->draw, rule_for(context)))
        return NULL;
    fips_draw_rows_count(draws);
    state->counts.costs.full_calls++;
    return cell_of_draw(state);
}
