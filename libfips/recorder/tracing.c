#include "recorder/tracing.h"

#include <string.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    TRACED_FRAMES = 2, /* so that a texture is seen to be read in the next frame */
    FIRST_GAP_FRAMES = 4,
    GAP_GROWTH = 4,
    MOST_GAP_FRAMES = 4096,
    PROMPT_TRACES = 3
};
/* A tenth of the default budget. The least pause bounds the capture's size where tracing is cheap
 * and every frame has something new. */
static const double cost_share = 0.001;
static const uint64_t least_pause_ns = FIPS_SECOND;

void fips_tracing_see_new_content(struct fips_tracing *tracing)
{
    /* The frame after the first may still be setting things up. */
    tracing->frames_to_next = tracing->gap_frames ? 1 : FIPS_MIN(tracing->frames_to_next, 1);
    tracing->gap_frames = 0;
}

void fips_tracing_ask(struct fips_tracing *tracing)
{
    tracing->frames_to_next = 0;
}

uint32_t fips_tracing_plan(struct fips_tracing *tracing, uint64_t frame, uint64_t now_ns,
                           bool is_affordable)
{
    if (tracing->frames_left)
        return tracing->number;
    if (!tracing->has_passes)
        return 0;
    if (tracing->frames_to_next) {
        tracing->frames_to_next--;
        return 0;
    }
    if (!(is_affordable && tracing->number < PROMPT_TRACES) && now_ns < tracing->next_ns)
        return 0;
    if (!tracing->open && !(tracing->open = fips_pages_create(sizeof *tracing->open)))
        return 0;
    tracing->open->frame = frame;
    tracing->open->count = tracing->open->is_partial = 0;
    tracing->frames_left = TRACED_FRAMES;
    tracing->cost_ns = 0;
    tracing->gap_frames =
        FIPS_MIN(FIPS_MAX(GAP_GROWTH * tracing->gap_frames, FIRST_GAP_FRAMES), MOST_GAP_FRAMES);
    tracing->frames_to_next = tracing->gap_frames;
    return ++tracing->number;
}

void fips_tracing_add(struct fips_tracing *tracing, uint32_t number,
                      const struct fips_event *events, size_t count, bool is_partial)
{
    struct fips_trace *trace = tracing->open;
    if (!tracing->frames_left || number != tracing->number)
        return;
    /* Each frame has its share of the room, and keeps the last place for its end. */
    size_t room = FIPS_MAX_EVENTS / tracing->frames_left - 1 - trace->count;
    trace->is_partial |= is_partial || count > room;
    count = FIPS_MIN(count, room);
    memcpy(trace->events + trace->count, events, count * sizeof *events);
    trace->count += (uint32_t)count;
}

const struct fips_trace *fips_tracing_end_frame(struct fips_tracing *tracing, double cost_ns,
                                                uint64_t now_ns)
{
    struct fips_trace *trace = tracing->open;
    if (!tracing->frames_left)
        return NULL;
    trace->events[trace->count++] = (struct fips_event){FIPS_EVENT_FRAME};
    trace->is_partial |= tracing->has_unseen_readers;
    tracing->cost_ns += FIPS_MAX(cost_ns, 0);
    tracing->next_ns = now_ns + FIPS_MAX((uint64_t)(tracing->cost_ns / cost_share), least_pause_ns);
    return --tracing->frames_left ? NULL : trace;
}

const struct fips_trace *fips_tracing_cut(struct fips_tracing *tracing)
{
    struct fips_trace *trace = tracing->open;
    if (!tracing->frames_left)
        return NULL;
    tracing->frames_left = 0;
    while (trace->count && trace->events[trace->count - 1].kind != FIPS_EVENT_FRAME)
        trace->count--;
    trace->is_partial = true;
    return trace->count ? trace : NULL;
}

void fips_tracing_free(struct fips_tracing *tracing)
{
    fips_pages_destroy(tracing->open, sizeof *tracing->open);
}
