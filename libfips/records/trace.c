#include "records/trace.h"

#include <string.h>

#include "base/util.h"

#define X(id, word) word,
const char *const fips_event_words[] = {FIPS_EVENT_KINDS(X) NULL};
#undef X

static struct fips_trace *least_needed(struct fips_traces *traces)
{
    struct fips_trace *found = traces->all, *end = traces->all + traces->count;
    uint64_t least_gap = UINT64_MAX;
    for (struct fips_trace *later = traces->all; later < end; later++) {
        for (const struct fips_trace *earlier = traces->all; earlier < end; earlier++) {
            if (earlier->frame < later->frame && later->frame - earlier->frame < least_gap) {
                least_gap = later->frame - earlier->frame;
                found = later;
            }
        }
    }
    return found;
}

void fips_traces_keep(struct fips_traces *traces, const struct fips_trace *trace)
{
    memcpy(traces->count < FIPS_MAX_TRACES ? &traces->all[traces->count++] : least_needed(traces),
           trace, offsetof(struct fips_trace, events) + trace->count * sizeof *trace->events);
}
