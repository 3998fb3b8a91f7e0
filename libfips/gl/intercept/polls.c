#include "gl/intercept/polls.h"

#include "gl/intercept/boundaries.h"
#include "gl/intercept/call.h"

/* A loop over several objects comes back to its first. */
static bool is_repeat(const struct fips_context *context, uintptr_t object)
{
    return context->first_polled && context->polled_epoch == fips_current_epoch() &&
           (object == context->first_polled || object == context->last_polled);
}

static bool note_poll(struct fips_call *call, uintptr_t object)
{
    struct fips_context *context = call->context;
    bool repeats = is_repeat(context, object);
    uint64_t wait_ns = fips_thread_clock_note_poll(context->timer.clock, repeats);
    if (call->cell)
        call->cell->wait_ns += wait_ns;
    if (!context->first_polled || context->polled_epoch != fips_current_epoch())
        context->first_polled = object;
    context->last_polled = object;
    context->polled_epoch = fips_current_epoch();
    fips_fast_path_close(); /* so that the next draw forgets these */
    return repeats;
}

void fips_poll_begin(struct fips_call *call, uintptr_t object)
{
    if (is_repeat(call->context, object))
        fips_call_start(call, FIPS_OP_SYNC, FIPS_CALL_UNCOUNTED);
}

void fips_poll_end(struct fips_call *call, uintptr_t object)
{
    if (call->cell)
        fips_call_stop(call);
    else
        fips_thread_clock_lap(call->context->timer.clock, FIPS_IN_PROGRAM);
    note_poll(call, object);
}

void fips_poll_waited(struct fips_call *call, uintptr_t object)
{
    if (!note_poll(call, object) || !call->context->swaps)
        fips_frame_waited(call->context);
}
