/* The way in for the macros of the public header. */
#include "../include/fips.h"
#include "gl/intercept/boundaries.h"
#include "gl/intercept/call.h"
#include "gl/state/scopes/groups.h"

__attribute__((visibility("default"))) void fips_event(int event, const char *name,
                                                       const char *file, int line)
{
    struct fips_call call;
    if (!fips_call_enter(&call, true, NULL, __builtin_dwarf_cfa()))
        return;
    if (event == FIPS_EVENT_REGION_BEGIN)
        fips_group_pushed(&call.context->state, name, -1, file, line);
    else if (event == FIPS_EVENT_REGION_END)
        fips_group_popped(&call.context->state);
    else if (event == FIPS_EVENT_FRAME_END)
        fips_frame_presented(call.context, FIPS_END_MARKER, 0);
    fips_fast_path_follow(&call.context->state);
    fips_call_leave(&call);
}
