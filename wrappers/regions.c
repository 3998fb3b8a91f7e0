/* The way in for the macros of the public header. */
#include "../include/fips.h"
#include "gl/intercept/boundaries.h"
#include "gl/intercept/call.h"
#include "gl/state/scopes/groups.h"

/* A thread that simulates the game has no context, but its regions have wall time all the same. */
static void follow_without_context(int event, const char *name, const char *file, int line)
{
    int saved_errno = errno;
    struct fips_groups *regions = fips_process.recorder ? fips_current_regions() : NULL;
    if (regions && event == FIPS_EVENT_REGION_BEGIN)
        fips_groups_push(regions, fips_process.recorder, name, -1, file, line);
    else if (regions && event == FIPS_EVENT_REGION_END)
        fips_groups_pop(regions, fips_process.recorder);
    errno = saved_errno;
}

__attribute__((visibility("default"))) void fips_event(int event, const char *name,
                                                       const char *file, int line)
{
    struct fips_call call;
    if (!fips_call_enter(&call, true, NULL, __builtin_dwarf_cfa())) {
        if (!fips_thread.inside)
            follow_without_context(event, name, file, line);
        return;
    }
    struct fips_gl_state *state = &call.context->state;
    if (event == FIPS_EVENT_REGION_BEGIN)
        fips_group_pushed(state, name, -1, file, line);
    else if (event == FIPS_EVENT_REGION_END && !state->scope.groups.depth && fips_thread.regions)
        follow_without_context(event, name, file, line);
    else if (event == FIPS_EVENT_REGION_END)
        fips_group_popped(state);
    else if (event == FIPS_EVENT_FRAME_END)
        fips_frame_presented(call.context, FIPS_END_MARKER, 0);
    fips_fast_path_follow(state);
    fips_call_leave(&call);
}
