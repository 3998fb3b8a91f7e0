#include "gl/measure/hw_counters/yield.h"

#include "runtime/messages.h"

atomic_bool fips_vendors_are_taken;

void fips_statistic_starting(struct fips_context *context, GLenum target)
{
    if (!fips_statistic_bit(target) || context->list_mode == GL_COMPILE)
        return;
    if (context->timer.hw_counters)
        fips_context_pause(context);
    context->timer.program_statistics |= fips_statistic_bit(target);
}

void fips_statistic_ending(struct fips_context *context, GLenum target, GLuint index)
{
    if (target == GL_TIME_ELAPSED || context->timer.hw_counters)
        fips_context_pause(context);
    if (!index && context->list_mode != GL_COMPILE && fips_context_may_ask(context))
        context->timer.program_statistics &= ~fips_statistic_bit(target);
}

/* Deletes one handle of that kind, or all of them for a `name` of 0. No span may be open. */
static bool delete_handles(struct fips_hw_counters *counters, bool vendors, GLuint name)
{
    const struct fips_hw_counter_gl *gl = &counters->plan.gl;
    bool any = false;
    for (size_t at = counters->samples.first; at != counters->samples.end; at++) {
        struct fips_sample *sample = fips_sample_at(&counters->samples, at);
        if (sample->handle && fips_batch_is_vendors(sample->batch) == vendors &&
            (!name || sample->handle == name)) {
            sample->batch->run.counters->backend->destroy(gl, sample->handle);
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
            batch->run.counters->backend->destroy(gl, batch->idle[at]);
            batch->idle[at] = batch->idle[--batch->idle_count];
            batch->handle_count--;
        }
    }
    return any;
}

/* False if there are no counters, or if they cannot be stopped now. */
static bool stop(struct fips_context *context)
{
    if (!context->timer.hw_counters || !fips_context_may_ask(context))
        return false;
    fips_context_pause(context);
    return !context->timer.span.row;
}

void fips_statistics_give_way(struct fips_context *context, GLuint name)
{
    struct fips_hw_counters *counters = context->timer.hw_counters;
    if (counters && name && fips_map_get(&counters->query_names, name) && stop(context)) {
        delete_handles(counters, false, name);
        fips_map_remove(&counters->query_names, name);
    }
}

void fips_statistics_give_up(struct fips_context *context)
{
    struct fips_hw_counters *counters = context->timer.hw_counters;
    if (!counters || !counters->query_names.count || !stop(context))
        return;
    delete_handles(counters, false, 0);
    fips_map_clear(&counters->query_names, NULL);
    FIPS_WARN_ONCE("the program keeps queries in display lists; pipeline statistics end here");
}

void fips_vendors_leave(struct fips_hw_counters *counters)
{
    if (delete_handles(counters, true, 0))
        FIPS_WARN_ONCE("the program uses the hardware's counters itself; ours end here");
}

void fips_vendors_give_up(struct fips_context *context)
{
    fips_context_assume_outside(context);
    fips_vendors_are_taken = true;
    if (stop(context))
        fips_vendors_leave(context->timer.hw_counters);
}
