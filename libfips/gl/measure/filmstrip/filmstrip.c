/* Which frames get a thumbnail, by which route, and when those on their way are fetched. */
#include "gl/measure/filmstrip/filmstrip.h"

#include <stdlib.h>

#include "base/clock.h"
#include "gl/measure/filmstrip/direct.h"
#include "gl/measure/filmstrip/shrinker.h"
#include "gl/measure/filmstrip/side.h"
#include "model/renderers.h"
#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"

enum {
    SWAPS_BEFORE_COLLECTING = 3, /* each look at the fences is two switches of context */
    SWAPS_OF_A_LONG_STAY = 16
};

struct fips_filmstrip {
    struct fips_side side;
    struct fips_shrinker shrinker; /* valid while the side context exists */
    unsigned swaps_waited;
    unsigned swaps_to_stay;            /* until its leaving may be for good */
    uint64_t marked_frames;            /* those that end at markers and have been seen to */
    struct fips_thumbnail *unnumbered; /* of the first swap, which may begin the numbers again */
    bool has_swapped;
};

static struct fips_filmstrip *filmstrip_of(struct fips_context *context)
{
    if (context->refuses_reads)
        return NULL;
    if (!context->filmstrip && (context->filmstrip = calloc(1, sizeof *context->filmstrip)))
        context->filmstrip->side = (struct fips_side){
            .driver = &context->driver, .program_handle = context->registration->handle};
    return context->filmstrip;
}

static struct fips_recorder_state recorder_state(void)
{
    fips_recorder_lock(fips_the_recorder);
    struct fips_recorder_state state = fips_recorder_state(fips_the_recorder);
    fips_recorder_unlock(fips_the_recorder);
    return state;
}

static bool has_capture(void)
{
    if (!*fips_settings.output)
        FIPS_WARN_ONCE("--filmstrip has nowhere to keep its thumbnails; add -o FILE");
    return fips_recorder_wants_thumbnails(fips_the_recorder);
}

static bool is_due(uint64_t frame, const struct fips_recorder_state *state)
{
    bool recorded = frame == state->frame ? state->recording
                                          : frame >= fips_settings.start &&
                                                frame < fips_settings.end && !state->paused;
    return recorded && frame % fips_settings.filmstrip == 0;
}

/* A software renderer has no GPU to keep busy, and compiles its blits slowly. One that is
 * timed by queries stands in for hardware. */
static bool is_software(const struct fips_context *context)
{
    return context->timer.method == FIPS_METHOD_SERIAL &&
           fips_renderer_is_software(context->driver.renderer);
}

/* A software renderer would finish the program's drawing in the swap, so that is no cost of ours.
 */
static uint64_t begin_work(struct fips_context *context)
{
    uint64_t start_ns = fips_now_ns();
    if (!is_software(context))
        return start_ns;
    context->driver.Finish();
    uint64_t drained_ns = fips_now_ns();
    context->part.waited_ns += drained_ns - start_ns;
    return drained_ns;
}

static void end_work(struct fips_context *context, uint64_t start_ns)
{
    context->timer.drained = false;
    fips_recorder_book_extra(fips_the_recorder, fips_now_ns() - start_ns);
}

static bool enter_side(struct fips_filmstrip *filmstrip)
{
    struct fips_side *side = &filmstrip->side;
    if (!fips_side_enter(side))
        return false;
    if (filmstrip->shrinker.driver.renderer ||
        fips_shrinker_init(&filmstrip->shrinker, side->driver))
        return true;
    fips_side_leave(side);
    fips_side_destroy(side);
    side->unavailable = true;
    return false;
}

/* Collects, and starts on `frame` unless that is NULL. Returns whether it has. */
static bool visit_side(struct fips_context *context, const uint64_t *frame, bool wait)
{
    struct fips_filmstrip *filmstrip = context->filmstrip;
    /* A context that has been destroyed would not survive being switched away from. */
    if (context->registration->destroyed || !enter_side(filmstrip))
        return false;
    fips_shrinker_collect(&filmstrip->shrinker, false);
    bool started =
        frame && fips_shrinker_start(&filmstrip->shrinker, filmstrip->side.window.size, *frame);
    if (wait)
        fips_shrinker_collect(&filmstrip->shrinker, true);
    fips_side_leave(&filmstrip->side);
    return started;
}

/* Returns the thumbnail of `frame` if it had to be read directly. With NULL, only collects. */
static struct fips_thumbnail *visit_window(struct fips_context *context, const uint64_t *frame)
{
    struct fips_side *side = &context->filmstrip->side;
    struct fips_window before = side->window;
    const struct fips_window *window = &side->window;
    bool found = fips_side_begin(side);
    /* At a switch of contexts, drivers catch up with a resize, and drop what has been drawn. */
    bool is_steady = window->draw == before.draw && fips_size_equal(window->size, before.size);
    bool reads_elsewhere = window->read != window->draw;
    bool goes_aside = reads_elsewhere || (is_steady && !is_software(context));
    bool started = found && goes_aside && visit_side(context, frame, is_software(context));
    fips_side_end(side);
    if (started || !frame)
        return NULL;
    if (found && !reads_elsewhere)
        return fips_direct_read_window(context, window->size);
    fips_recorder_miss_thumbnail(fips_the_recorder, "the context has no window that can be read");
    return NULL;
}

/* Between markers there may be any number of swaps. One that follows its marker shows that frame.
 */
static bool choose_frame(struct fips_context *context, const struct fips_recorder_state *state,
                         uint64_t *frame)
{
    *frame = state->frame;
    if (!state->ends_at_markers)
        return is_due(*frame, state);
    *frame -= !context->part.used_count;
    bool is_new = *frame >= context->filmstrip->marked_frames;
    context->filmstrip->marked_frames = *frame + 1;
    return is_new && is_due(*frame, state);
}

void fips_filmstrip_swapping(struct fips_context *context)
{
    struct fips_filmstrip *filmstrip = has_capture() ? filmstrip_of(context) : NULL;
    if (!filmstrip)
        return;
    filmstrip->has_swapped = true;
    filmstrip->swaps_to_stay -= filmstrip->swaps_to_stay > 0;
    struct fips_recorder_state state = recorder_state();
    bool is_first = !state.ends_at_swaps && !state.ends_at_markers;
    uint64_t frame = 0;
    bool due = is_first ? is_due(0, &state) : choose_frame(context, &state, &frame);
    if (!due && (!fips_shrinker_is_busy(&filmstrip->shrinker) ||
                 ++filmstrip->swaps_waited % SWAPS_BEFORE_COLLECTING))
        return;
    filmstrip->swaps_waited = 0;
    uint64_t start_ns = begin_work(context);
    if (is_first)
        filmstrip->side.window = (struct fips_window){0};
    struct fips_thumbnail *thumbnail = visit_window(context, due ? &frame : NULL);
    if (is_first) {
        free(filmstrip->unnumbered);
        filmstrip->unnumbered = thumbnail;
    } else {
        fips_recorder_add_thumbnail(fips_the_recorder, thumbnail, frame);
    }
    end_work(context, start_ns);
}

/* For a frame that no swap shows. Asking the window system would reset eglGetError here. */
static void read_target(struct fips_context *context, uint64_t frame, enum fips_frame_end end)
{
    if (end == FIPS_END_TIME) {
        fips_recorder_miss_thumbnail(
            fips_the_recorder,
            "no swap, glFinish, glFlush or readback shows when a frame is whole");
        return;
    }
    if (!fips_context_may_time(context))
        return;
    uint64_t start_ns = begin_work(context);
    fips_recorder_add_thumbnail(fips_the_recorder, fips_direct_read_target(context), frame);
    end_work(context, start_ns);
    if (end == FIPS_END_MARKER)
        context->filmstrip->marked_frames = frame + 1;
}

/* A start-up merge waits for its frame's GPU times, and a short run could end before they come. */
static void hasten_merge_startup(struct fips_context *context)
{
    uint64_t start_ns = fips_now_ns();
    context->driver.Finish();
    fips_queries_collect(context, FIPS_AT_ONCE);
    end_work(context, start_ns);
}

void fips_filmstrip_frame_ended(struct fips_context *context, enum fips_frame_end end)
{
    struct fips_filmstrip *filmstrip = has_capture() ? filmstrip_of(context) : NULL;
    struct fips_recorder_state state = recorder_state();
    if (!filmstrip || !state.frame)
        return;
    uint64_t frame = state.frame - 1;
    if (end == FIPS_END_SWAP) {
        if (is_due(frame, &state))
            fips_recorder_add_thumbnail(fips_the_recorder, filmstrip->unnumbered, frame);
        else
            free(filmstrip->unnumbered);
        filmstrip->unnumbered = NULL;
    } else if (!filmstrip->has_swapped && is_due(frame, &state)) {
        read_target(context, frame, end);
    }
    if (recorder_state().holds_thumbnails && fips_context_may_time(context))
        hasten_merge_startup(context);
}

void fips_filmstrip_leaving(struct fips_context *context)
{
    struct fips_filmstrip *filmstrip = context->filmstrip;
    struct fips_side *side = &filmstrip->side;
    if (!side->handle)
        return;
    /* This may be the last chance. But a program that lets go at every frame must not be stalled.
     */
    bool collects = fips_shrinker_is_busy(&filmstrip->shrinker) && !filmstrip->swaps_to_stay;
    bool is_destroyed = context->registration->destroyed;
    filmstrip->swaps_to_stay = SWAPS_OF_A_LONG_STAY;
    if (!collects && !is_destroyed)
        return;
    uint64_t start_ns = fips_now_ns();
    bool found = fips_side_begin(side);
    if (found && is_destroyed)
        fips_side_destroy(side);
    else if (found)
        visit_side(context, NULL, true);
    fips_side_end(side);
    /* After eglTerminate, its handle may come to name a context of the program's. */
    if (is_destroyed)
        side->handle = NULL;
    end_work(context, start_ns);
}

void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip)
{
    if (!filmstrip)
        return;
    fips_side_destroy(&filmstrip->side);
    free(filmstrip->unnumbered);
    free(filmstrip);
}
