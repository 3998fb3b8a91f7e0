#include "gl/measure/hw_counters/meters.h"

#include <stdlib.h>

#include "gl/intercept/context.h"
#include "gl/measure/hw_counters/selection.h"
#include "gl/measure/hw_counters/yield.h"
#include "runtime/messages.h"

enum {
    MAX_TURN_FRAMES = 2
};

static const size_t ring_bytes = FIPS_MAX_SAMPLES * sizeof(struct fips_sample);

void fips_meters_follow_selection(struct fips_context *context)
{
    if (context->timer.meters || context->timer.span.row || !fips_meters_generation())
        return;
    struct fips_meters *meters = calloc(1, sizeof *meters);
    if (meters && (meters->samples.ring = fips_pages_create(ring_bytes))) {
        context->timer.meters = meters;
    } else {
        FIPS_WARN_ONCE("out of memory; counters are not measured");
        free(meters);
    }
}

static bool is_usable(const struct fips_context *context, const struct fips_batch *batch)
{
    if (batch->off)
        return false;
    if (fips_batch_is_vendors(batch))
        return !fips_vendors_are_taken;
    return !context->group->lists_hold_queries &&
           !(context->timer.program_statistics & fips_statistic_bit(batch->run.meters->group));
}

/* The vendor's batches take turns. Each keeps its turn for a random number of frames, or work done
 * every other frame could always fall to the same one. */
static void choose_turn(struct fips_context *context)
{
    struct fips_meters *meters = context->timer.meters;
    struct fips_batch *batches = meters->plan.batches, *first = NULL, *next = NULL;
    meters->turns = 0;
    for (struct fips_batch *batch = batches; batch < batches + meters->plan.batch_count; batch++) {
        if (!fips_batch_is_vendors(batch) || !is_usable(context, batch))
            continue;
        meters->turns++;
        first = first ? first : batch;
        if (!next && meters->last_turn && batch > meters->last_turn)
            next = batch;
    }
    next = next ? next : first;
    if (meters->turn_frames && meters->last_turn && is_usable(context, meters->last_turn)) {
        meters->turn_frames--;
        next = meters->last_turn;
    } else if (next != meters->last_turn && meters->samples.vendors) {
        next = NULL; /* Intel refuses another set until the last one's results have been read */
    } else {
        meters->turn_frames = (uint32_t)(fips_random(&context->timer.random) % MAX_TURN_FRAMES);
    }
    meters->turn = next;
    meters->last_turn = next ? next : meters->last_turn;
}

static void begin_frame(struct fips_context *context)
{
    struct fips_meters *meters = context->timer.meters;
    struct fips_meter_plan *plan = &meters->plan;
    meters->epoch = context->epoch;
    if (fips_vendors_are_taken)
        fips_vendors_leave(meters);
    bool outdated = plan->generation != fips_meters_generation();
    /* Deleting a handle whose result is pending would wait for it. */
    meters->resting = outdated && meters->samples.first != meters->samples.end;
    if (outdated && !meters->resting) {
        for (size_t i = 0; i < plan->batch_count; i++)
            fips_batch_free(&plan->batches[i], &plan->gl);
        fips_map_clear(&meters->query_names, NULL);
        fips_meter_plan_make(plan, context);
        meters->last_turn = meters->proven = NULL;
    }
    choose_turn(context);
}

/* Only a vendor's first span in a turn can be refused: the unit may be busy, or closed to users. */
static bool begin_batch(struct fips_meters *meters, struct fips_batch *batch, GLuint handle)
{
    const struct fips_meter_gl *gl = &meters->plan.gl;
    bool in_doubt = fips_batch_is_vendors(batch) && batch != meters->proven;
    if (in_doubt)
        fips_meter_attempt_begin(gl);
    batch->run.meters->backend->begin(gl, batch->run, handle);
    if (!in_doubt)
        return true;
    meters->proven = fips_meter_attempt_succeeded(gl) ? batch : NULL;
    return meters->proven;
}

void fips_meters_begin_span(struct fips_context *context)
{
    struct fips_meters *meters = context->timer.meters;
    if (meters->epoch != context->epoch)
        begin_frame(context);
    struct fips_meter_plan *plan = &meters->plan;
    if (meters->resting ||
        meters->samples.end - meters->samples.first + plan->batch_count > FIPS_MAX_SAMPLES)
        return;
    for (struct fips_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        if (!is_usable(context, batch) || (fips_batch_is_vendors(batch) && batch != meters->turn))
            continue;
        GLuint handle = fips_batch_take(batch, &plan->gl);
        if (handle && !fips_batch_is_vendors(batch))
            fips_map_put(&meters->query_names, handle, 1);
        if (handle && begin_batch(meters, batch, handle)) {
            batch->active = handle;
        } else if (handle || !batch->handle_count) {
            FIPS_WARN_ONCE("the driver refuses to count %s.%s; another program may be using the "
                           "counters, or they may need privileges",
                           batch->run.meters->set, batch->run.meters->name);
            batch->off = true;
            if (handle)
                fips_batch_give_back(batch, handle);
        }
    }
}

void fips_meters_stop_counting(struct fips_context *context)
{
    const struct fips_meter_plan *plan = &context->timer.meters->plan;
    for (size_t i = plan->batch_count; i-- > 0;) {
        const struct fips_batch *batch = &plan->batches[i];
        if (batch->active)
            batch->run.meters->backend->end(&plan->gl, batch->run, batch->active);
    }
}

bool fips_meters_end_span(struct fips_context *context, const struct fips_span *span, uint64_t ns,
                          bool awaits_time)
{
    struct fips_meters *meters = context->timer.meters;
    bool any_awaits = false;
    for (size_t i = 0; i < meters->plan.batch_count; i++) {
        struct fips_batch *batch = &meters->plan.batches[i];
        if (!batch->active)
            continue;
        bool awaits = awaits_time && fips_batch_is_vendors(batch);
        fips_samples_add(
            &meters->samples,
            (struct fips_sample){.batch = batch,
                                 .handle = batch->active,
                                 .row = span->row,
                                 .site_row = span->site_row,
                                 .turns = fips_batch_is_vendors(batch) ? meters->turns : 1,
                                 .awaits_time = awaits,
                                 .calls = span->calls,
                                 .ns = ns});
        batch->active = 0;
        any_awaits |= awaits;
    }
    return any_awaits;
}

void fips_meters_destroy(struct fips_meters *meters)
{
    if (!meters)
        return;
    fips_samples_collect(&meters->samples, NULL);
    for (size_t i = 0; i < meters->plan.batch_count; i++)
        fips_batch_free(&meters->plan.batches[i], NULL);
    fips_map_clear(&meters->query_names, NULL);
    fips_pages_destroy(meters->samples.ring, ring_bytes);
    free(meters);
}
