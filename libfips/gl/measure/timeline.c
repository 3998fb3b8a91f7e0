#include "gl/measure/timeline.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "base/util.h"
#include "gl/intercept/context.h"
#include "preload/process.h"
#include "runtime/messages.h"

struct fips_timeline *fips_timeline_create(void)
{
    static _Atomic uint32_t contexts;
    if (!fips_settings.timeline)
        return NULL;
    struct fips_timeline *timeline = fips_pages_create(sizeof *timeline);
    if (timeline)
        timeline->context = ++contexts;
    else
        FIPS_WARN_ONCE("out of memory; a context is missing from the timeline");
    return timeline;
}

void fips_timeline_destroy(struct fips_timeline *timeline)
{
    fips_pages_destroy(timeline, sizeof *timeline);
}

void fips_timeline_bind(struct fips_timeline *timeline)
{
    if (timeline)
        timeline->thread = (uint32_t)syscall(SYS_gettid);
}

/* Returns the slot, which is past the end if there was no room. */
static uint32_t add(struct fips_timeline *timeline, struct fips_frame_span span)
{
    if (timeline->count == FIPS_MAX_FRAME_SPANS) {
        timeline->omitted++;
        return FIPS_MAX_FRAME_SPANS;
    }
    span.context = timeline->context;
    span.thread = timeline->thread;
    timeline->spans[timeline->count] = span;
    return timeline->count++;
}

uint32_t fips_timeline_close_span(struct fips_context *context)
{
    struct fips_timeline *timeline = context->timer.timeline;
    const struct fips_span *span = &context->timer.span;
    /* It ends with its last call: what the program does until the next key is no part of it. */
    return add(timeline, (struct fips_frame_span){
                             .row = span->site_row ? span->site_row : span->row,
                             .calls = (uint32_t)span->calls,
                             .cpu_start_ns = timeline->opened_ns,
                             .cpu_ns = fips_minus_or_zero(span->returned_ns, timeline->opened_ns)});
}

void fips_timeline_add_call(const struct fips_call *call)
{
    if (call->context->epoch & FIPS_EPOCH_TIMED)
        add(call->context->timer.timeline, (struct fips_frame_span){.row = call->cell->row,
                                                                    .calls = 1,
                                                                    .cpu_start_ns = call->start_ns,
                                                                    .cpu_ns = call->cpu_ns});
}

void fips_timeline_read_gpu_clock(struct fips_context *context)
{
    struct fips_timeline *timeline = context->timer.timeline;
    if (!context->driver.has_gpu_clock) {
        FIPS_WARN_ONCE("the GPU's clock cannot be read in this context, so the timeline has only "
                       "its calls; try --method serial");
        return;
    }
    GLint64 reading = 0;
    context->driver.GetInteger64v(GL_TIMESTAMP, &reading);
    /* A threaded driver first catches up with its queue, so the reading belongs to the return. */
    timeline->gpu_clock_at_ns = fips_timer_read_clock(context);
    timeline->gpu_clock_ns = (uint64_t)reading;
}
