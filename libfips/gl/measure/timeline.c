#include "gl/measure/timeline.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "base/util.h"
#include "runtime/messages.h"

struct fips_timeline *fips_timeline_create(uint32_t context)
{
    struct fips_timeline *timeline = fips_pages_create(sizeof *timeline);
    if (timeline)
        timeline->context = context;
    else
        FIPS_WARN_ONCE("out of memory; a context is missing from the timeline");
    return timeline;
}

void fips_timeline_bind(struct fips_timeline *timeline)
{
    if (timeline)
        timeline->thread = (uint32_t)syscall(SYS_gettid);
}

uint32_t fips_timeline_add(struct fips_timeline *timeline, struct fips_frame_span span)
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

uint32_t fips_timeline_close_span(struct fips_timeline *timeline, const struct fips_span *span)
{
    /* It ends with its last call: what the program does until the next key is no part of it. */
    return fips_timeline_add(
        timeline, (struct fips_frame_span){
                      .row = span->site_row ? span->site_row : span->row,
                      .calls = (uint32_t)span->calls,
                      .cpu_start_ns = timeline->opened_ns,
                      .cpu_ns = fips_minus_or_zero(span->returned_ns, timeline->opened_ns)});
}
