/* Tells a call from a lower layer or a callback from one that follows an abandoned call. */
#include "gl/intercept/call.h"
#include "gl/state/shaders/selection.h"
#include "runtime/messages.h"

/* Far more than a layer makes for one call of the program's. */
enum {
    MOST_NESTED_CALLS = 100000
};

/* Calls may have passed unseen, and changed any state. */
static void resume(void)
{
    int saved_errno = errno;
    fips_fast_path_close();
    struct fips_context *context = fips_thread.context ? fips_context_adopt() : NULL;
    if (context) {
        fips_thread_clock_lap(context->timer.clock, FIPS_IN_PROGRAM);
        fips_shader_lost_track(&context->state);
        fips_targets_forget(&context->state.targets);
        fips_timer_pause(&context->timer);
        context->timer.drained = false;
    }
    errno = saved_errno;
}

bool fips_call_is_nested(uintptr_t frame)
{
    /* Stacks grow downwards, so a call inside another lies below it. */
    if (frame >= fips_thread.inside_frame) {
        fips_thread.inside_frame = frame;
        resume();
        return false;
    }
    fips_thread.reentered = true;
    if (fips_thread.inside <= MOST_NESTED_CALLS && fips_thread.inside++ == MOST_NESTED_CALLS) {
        int saved_errno = errno;
        FIPS_WARN_ONCE("a GL call has not returned, perhaps because of longjmp or an exception; "
                       "its thread's calls since then are not measured");
        errno = saved_errno;
    }
    return true;
}
