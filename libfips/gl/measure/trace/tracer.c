#include "gl/measure/trace/tracer.h"

#include <stdlib.h>

#include "gl/measure/trace/bindings.h"
#include "gl/measure/trace/draws.h"
#include "gl/measure/trace/steps.h"

static struct fips_traced *create(struct fips_timer *timer)
{
    struct fips_traced *traced = calloc(1, sizeof *traced);
    if (!traced)
        return NULL;
    traced->pictures.watch.timer = traced->timer = timer;
    traced->kit.state = traced->state = timer->state;
    traced->has_whole_kit = fips_kit_load(&traced->kit, &timer->state->driver);
    return traced;
}

/* OpenCL and CUDA read textures without any GL call. */
static bool has_other_api(void)
{
    return fips_driver_symbol(NULL, "clCreateFromGLTexture") ||
           fips_driver_symbol(NULL, "cuGraphicsGLRegisterImage");
}

void fips_tracer_follow(struct fips_tracer *tracer, const struct fips_plan *plan)
{
    tracer->traced = NULL;
    if (!plan->trace)
        return;
    int64_t begun = fips_timer_begin_work(tracer->timer);
    if (!tracer->kept && fips_state_may_ask(tracer->timer->state))
        tracer->kept = create(tracer->timer);
    struct fips_traced *traced = tracer->traced = tracer->kept;
    if (traced) {
        bool is_first = traced->trace != plan->trace;
        traced->trace = plan->trace;
        traced->pass = 0;
        traced->event_count = 0;
        traced->is_partial = false;
        fips_step_hand_over(traced);
        if (is_first) {
            fips_traced_forget(traced);
            traced->is_conditional = false;
            traced->is_partial = has_other_api();
        }
        fips_pass_pictures_begin_frame(&traced->pictures, traced, !is_first);
    }
    fips_timer_end_work(tracer->timer, begun);
}

void fips_tracer_hand_over(struct fips_tracer *tracer)
{
    fips_step_hand_over(tracer->traced);
}

void fips_tracer_free(struct fips_tracer *tracer)
{
    if (!tracer->kept)
        return;
    fips_traced_forget(tracer->kept);
    fips_map_clear(&tracer->kept->pictures.visits, NULL);
    free(tracer->kept);
}

/* An upload lies within a pass, and ends none. */
static bool ends_step(const struct fips_row *row, enum fips_op op)
{
    return row->pass || fips_op_traits[op] & (FIPS_RENDERS | FIPS_READS_BACK) ||
           op == FIPS_OP_COPY_IMAGE || op == FIPS_OP_COPY_TEX_IMAGE;
}

void fips_trace_work(struct fips_traced *traced, uint32_t id, enum fips_op op, bool is_opaque)
{
    struct fips_gl_state *state = traced->state;
    const struct fips_catalog *catalog = state->slicer.catalog;
    const struct fips_row *row = &catalog->rows[id];
    if (!ends_step(row, op))
        return;
    fips_step_begin(traced, row->pass);
    traced->row = id;
    if (row->pass)
        fips_step_event(traced, FIPS_EVENT_WORK, id)->values[0]++;
    state->counts.costs.full_calls++;
    traced->is_partial |= is_opaque || !fips_state_may_time(state);
    /* Clears and blits have hooks of their own. */
    if (fips_state_may_time(state) && fips_op_traits[op] & FIPS_RENDERS && op != FIPS_OP_CLEAR &&
        op != FIPS_OP_BLIT_FRAMEBUFFER)
        fips_trace_shader(traced, row->shader, row->pass && !fips_row_framebuffer(catalog, row));
}

void fips_trace_swapping(struct fips_traced *traced)
{
    fips_step_begin(traced, 0);
}
