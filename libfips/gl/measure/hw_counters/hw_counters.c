#include "gl/measure/hw_counters/hw_counters.h"

#include <stdlib.h>

#include "runtime/messages.h"

enum {
    MAX_TURN_FRAMES = 2
};

static const size_t ring_bytes = FIPS_MAX_SAMPLES * sizeof(struct fips_sample);

struct fips_hw_counters *fips_hw_counters_create(struct fips_gl_state *state,
                                                 struct fips_hw_counter_selection *selection,
                                                 uint64_t *random)
{
    struct fips_hw_counters *counters = calloc(1, sizeof *counters);
    if (!counters || !(counters->samples.ring = fips_pages_create(ring_bytes))) {
        FIPS_WARN_ONCE("out of memory; counters are not measured");
        free(counters);
        return NULL;
    }
    counters->state = state;
    counters->selection = selection;
    counters->random = random;
    return counters;
}

static bool is_usable(const struct fips_hw_counters *counters, const struct fips_batch *batch)
{
    if (batch->off)
        return false;
    if (fips_batch_is_vendors(batch))
        return !counters->selection->vendors_are_taken;
    return !counters->state->group->lists_hold_queries &&
           !(counters->state->counting_queries & fips_statistic_bit(batch->run.counters->group));
}

/* A vendor's unit measures one batch at a time, so batches take turns. Each keeps its turn for a
 * random number of frames, or work done every other frame could always fall to the same one. */
static void choose_turn(struct fips_hw_counters *counters)
{
    struct fips_batch *batches = counters->plan.batches, *first = NULL, *next = NULL;
    counters->turns = 0;
    for (struct fips_batch *batch = batches; batch < batches + counters->plan.batch_count;
         batch++) {
        if (!fips_batch_is_vendors(batch) || !is_usable(counters, batch))
            continue;
        counters->turns++;
        first = first ? first : batch;
        if (!next && counters->last_turn && batch > counters->last_turn)
            next = batch;
    }
    next = next ? next : first;
    if (counters->turn_frames && counters->last_turn && is_usable(counters, counters->last_turn)) {
        counters->turn_frames--;
        next = counters->last_turn;
    } else if (next != counters->last_turn && counters->samples.vendors) {
        next = NULL; /* Intel refuses another set until the last one's results have been read */
    } else {
        counters->turn_frames = (uint32_t)(fips_random(counters->random) % MAX_TURN_FRAMES);
    }
    counters->turn = next;
    counters->last_turn = next ? next : counters->last_turn;
}

static void begin_frame(struct fips_hw_counters *counters)
{
    struct fips_hw_counter_plan *plan = &counters->plan;
    counters->epoch = counters->state->epoch;
    if (counters->selection->vendors_are_taken)
        fips_vendors_leave(counters);
    bool outdated = plan->generation != counters->selection->generation;
    /* Deleting a handle whose result is pending would wait for it. */
    counters->paused = outdated && counters->samples.first != counters->samples.end;
    if (outdated && !counters->paused) {
        for (size_t i = 0; i < plan->batch_count; i++)
            fips_batch_free(&plan->batches[i], true);
        fips_map_clear(&counters->query_names, NULL);
        fips_hw_counter_plan_make(plan, counters->state, counters->selection);
        counters->last_turn = counters->proven = NULL;
    }
    choose_turn(counters);
}

/* Only a vendor's first span in a turn can be refused: the unit may be busy, or closed to users. */
static bool begin_batch(struct fips_hw_counters *counters, struct fips_batch *batch, GLuint handle)
{
    bool in_doubt = fips_batch_is_vendors(batch) && batch != counters->proven;
    if (in_doubt)
        fips_hw_counter_attempt_begin(batch->run.gl);
    batch->run.backend->begin(batch->run, handle);
    if (!in_doubt)
        return true;
    counters->proven = fips_hw_counter_attempt_succeeded(batch->run.gl) ? batch : NULL;
    return counters->proven;
}

void fips_hw_counters_begin_span(struct fips_hw_counters *counters)
{
    if (counters->epoch != counters->state->epoch)
        begin_frame(counters);
    struct fips_hw_counter_plan *plan = &counters->plan;
    if (counters->paused ||
        counters->samples.end - counters->samples.first + plan->batch_count > FIPS_MAX_SAMPLES)
        return;
    for (struct fips_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        if (!is_usable(counters, batch) ||
            (fips_batch_is_vendors(batch) && batch != counters->turn))
            continue;
        GLuint handle = fips_batch_take(batch);
        if (handle && !fips_batch_is_vendors(batch))
            fips_map_put(&counters->query_names, handle, 1);
        if (handle && begin_batch(counters, batch, handle)) {
            batch->active = handle;
        } else if (handle || !batch->handle_count) {
            FIPS_WARN_ONCE("the driver refuses to count %s.%s; another program may be using the "
                           "counters, or they may need privileges",
                           batch->run.counters->set, batch->run.counters->name);
            batch->off = true;
            if (handle)
                fips_batch_give_back(batch, handle);
        }
    }
}

void fips_hw_counters_stop_counting(struct fips_hw_counters *counters)
{
    const struct fips_hw_counter_plan *plan = &counters->plan;
    for (size_t i = plan->batch_count; i-- > 0;) {
        const struct fips_batch *batch = &plan->batches[i];
        if (batch->active)
            batch->run.backend->end(batch->run, batch->active);
    }
}

bool fips_hw_counters_end_span(struct fips_hw_counters *counters, const struct fips_span *span,
                               uint64_t ns, bool awaits_time)
{
    bool any_awaits = false;
    for (size_t i = 0; i < counters->plan.batch_count; i++) {
        struct fips_batch *batch = &counters->plan.batches[i];
        if (!batch->active)
            continue;
        bool awaits = awaits_time && fips_batch_is_vendors(batch);
        fips_samples_add(
            &counters->samples,
            (struct fips_sample){.batch = batch,
                                 .handle = batch->active,
                                 .row = span->row,
                                 .site_row = span->site_row,
                                 .turns = fips_batch_is_vendors(batch) ? counters->turns : 1,
                                 .awaits_time = awaits,
                                 .calls = span->calls,
                                 .ns = ns});
        batch->active = 0;
        any_awaits |= awaits;
    }
    return any_awaits;
}

void fips_hw_counters_destroy(struct fips_hw_counters *counters)
{
    if (!counters)
        return;
    fips_samples_collect(counters->state->recorder, &counters->samples, false);
    for (size_t i = 0; i < counters->plan.batch_count; i++)
        fips_batch_free(&counters->plan.batches[i], false);
    fips_map_clear(&counters->query_names, NULL);
    fips_pages_destroy(counters->samples.ring, ring_bytes);
    free(counters);
}

bool fips_hw_counters_delete(struct fips_hw_counters *counters, bool vendors, GLuint name)
{
    bool any = false;
    for (size_t at = counters->samples.first; at != counters->samples.end; at++) {
        struct fips_sample *sample = fips_sample_at(&counters->samples, at);
        if (sample->handle && fips_batch_is_vendors(sample->batch) == vendors &&
            (!name || sample->handle == name)) {
            sample->batch->run.backend->destroy(sample->batch->run, sample->handle);
            sample->batch->handle_count--;
            sample->handle = 0;
        }
    }
    for (size_t i = 0; i < counters->plan.batch_count; i++) {
        struct fips_batch *batch = &counters->plan.batches[i];
        if (fips_batch_is_vendors(batch) != vendors)
            continue;
        any = true;
        for (size_t at = batch->idle_count; at-- > 0;) {
            if (name && batch->idle[at] != name)
                continue;
            batch->run.backend->destroy(batch->run, batch->idle[at]);
            batch->idle[at] = batch->idle[--batch->idle_count];
            batch->handle_count--;
        }
    }
    return any;
}

void fips_vendors_leave(struct fips_hw_counters *counters)
{
    if (fips_hw_counters_delete(counters, true, 0))
        FIPS_WARN_ONCE("the program uses the hardware's counters itself; ours end here");
}
