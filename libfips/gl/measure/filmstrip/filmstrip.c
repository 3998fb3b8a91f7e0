/* Which frames get a thumbnail, by which route, and when pending ones are fetched. */
#include "gl/measure/filmstrip/filmstrip.h"

#include <stdlib.h>

#include "base/clock.h"
#include "gl/measure/filmstrip/direct.h"
#include "gl/measure/filmstrip/helper.h"
#include "gl/measure/filmstrip/shrinker.h"
#include "runtime/messages.h"

enum {
    SWAPS_BEFORE_COLLECTING = 3, /* each look at the fences is two switches of context */
    SWAPS_OF_A_LONG_STAY = 16
};

struct fips_filmstrip {
    struct fips_gl_state *state;
    struct fips_timer *timer;
    const atomic_bool *destroyed;
    struct fips_helper helper;
    struct fips_shrinker shrinker; /* valid while the helper context exists */
    unsigned swaps_waited;
    unsigned swaps_to_stay;            /* until a release of the context may be its last */
    uint64_t marked_frames;            /* frames ended by markers that need no more thumbnails */
    struct fips_thumbnail *unnumbered; /* of the first swap, which may restart frame numbers */
    bool has_swapped, refused;
};

struct fips_filmstrip *fips_filmstrip_create(struct fips_timer *timer, void *handle,
                                             const atomic_bool *destroyed)
{
    struct fips_filmstrip *filmstrip = calloc(1, sizeof *filmstrip);
    if (filmstrip)
        *filmstrip = (struct fips_filmstrip){
            .state = timer->state,
            .timer = timer,
            .destroyed = destroyed,
            .helper = {.driver = &timer->state->driver, .program_handle = handle}};
    return filmstrip;
}

static struct fips_recorder_state recorder_state(const struct fips_filmstrip *filmstrip)
{
    fips_recorder_lock(filmstrip->state->recorder);
    struct fips_recorder_state now = fips_recorder_state(filmstrip->state->recorder);
    fips_recorder_unlock(filmstrip->state->recorder);
    return now;
}

static bool is_wanted(const struct fips_filmstrip *filmstrip)
{
    if (!*filmstrip->state->settings->output)
        FIPS_WARN_ONCE("--filmstrip has nowhere to keep its thumbnails; add -o FILE");
    return fips_recorder_wants_thumbnails(filmstrip->state->recorder) && !filmstrip->refused;
}

static bool is_due(const struct fips_filmstrip *filmstrip, uint64_t frame,
                   const struct fips_recorder_state *now)
{
    const struct fips_settings *settings = filmstrip->state->settings;
    bool recorded = frame == now->frame
                        ? now->recording
                        : frame >= settings->start && frame < settings->end && !now->paused;
    return recorded && frame % settings->filmstrip == 0;
}

/* A software renderer has no GPU to keep busy, and compiles its blits slowly. One that is
 * timed by queries stands in for hardware. */
static bool is_software(const struct fips_filmstrip *filmstrip)
{
    return filmstrip->timer->timing->drains && filmstrip->timer->is_software;
}

/* Reading pixels drains a software renderer, as glFinish does. */
static bool would_change_a_query(const struct fips_filmstrip *filmstrip)
{
    if (fips_state_may_drain(filmstrip->state) || !is_software(filmstrip))
        return false;
    fips_recorder_miss_thumbnail(filmstrip->state->recorder,
                                 "one would change the result of the program's open query");
    return true;
}

/* Drains a software renderer first: it would do so in the swap, so that is no cost of ours. */
static int64_t begin_work(struct fips_filmstrip *filmstrip)
{
    int64_t begun = fips_timer_begin_work(filmstrip->timer);
    if (is_software(filmstrip)) {
        filmstrip->state->driver.Finish();
        fips_thread_clock_lap(filmstrip->timer->clock, FIPS_IN_DRAIN);
    }
    return begun;
}

static void end_work(struct fips_filmstrip *filmstrip, int64_t begun)
{
    filmstrip->timer->drained = false;
    filmstrip->state->counts.costs.stalls++;
    filmstrip->state->counts.costs.extra_ns += fips_timer_end_work(filmstrip->timer, begun);
}

static bool enter_helper(struct fips_filmstrip *filmstrip)
{
    struct fips_helper *helper = &filmstrip->helper;
    if (!fips_helper_enter(helper))
        return false;
    if (filmstrip->shrinker.driver.renderer ||
        fips_shrinker_init(&filmstrip->shrinker, filmstrip->state))
        return true;
    fips_helper_leave(helper);
    fips_helper_destroy(helper);
    helper->unavailable = true;
    return false;
}

/* In the helper context: fetches finished thumbnails, and starts one for `frame` unless that is
 * NULL. Returns whether it has started one. */
static bool visit_helper(struct fips_filmstrip *filmstrip, const uint64_t *frame, bool wait)
{
    /* A context that has been destroyed would not survive being switched away from. */
    if (*filmstrip->destroyed || !enter_helper(filmstrip))
        return false;
    fips_shrinker_collect(&filmstrip->shrinker, false);
    bool started =
        frame && fips_shrinker_start(&filmstrip->shrinker, filmstrip->helper.window.size, *frame);
    if (wait)
        fips_shrinker_collect(&filmstrip->shrinker, true);
    fips_helper_leave(&filmstrip->helper);
    return started;
}

/* Returns the thumbnail of `frame` if it had to be read directly. NULL only fetches. */
static struct fips_thumbnail *visit_window(struct fips_filmstrip *filmstrip, const uint64_t *frame)
{
    struct fips_helper *helper = &filmstrip->helper;
    struct fips_window before = helper->window;
    const struct fips_window *window = &helper->window;
    bool found = fips_helper_begin(helper);
    /* At a switch of contexts, drivers catch up with a resize, and drop what has been drawn. */
    bool is_steady = window->draw == before.draw && fips_size_equal(window->size, before.size);
    bool reads_elsewhere = window->read != window->draw;
    bool uses_helper = reads_elsewhere || (is_steady && !is_software(filmstrip));
    bool started = found && uses_helper && visit_helper(filmstrip, frame, is_software(filmstrip));
    fips_helper_end(helper);
    if (started || !frame)
        return NULL;
    if (found && !reads_elsewhere)
        return fips_direct_read(filmstrip->state, true, window->size, &filmstrip->refused);
    fips_recorder_miss_thumbnail(filmstrip->state->recorder,
                                 "the context has no window that can be read");
    return NULL;
}

/* Between markers there may be any number of swaps. One that follows its marker shows that frame.
 */
static bool choose_frame(struct fips_filmstrip *filmstrip, const struct fips_recorder_state *now,
                         uint64_t *frame)
{
    *frame = now->frame;
    if (!now->ends_at_markers)
        return is_due(filmstrip, *frame, now);
    *frame -= !filmstrip->state->counts.used_count;
    bool is_new = *frame >= filmstrip->marked_frames;
    filmstrip->marked_frames = *frame + 1;
    return is_new && is_due(filmstrip, *frame, now);
}

void fips_filmstrip_swapping(struct fips_filmstrip *filmstrip)
{
    if (!is_wanted(filmstrip))
        return;
    filmstrip->has_swapped = true;
    filmstrip->swaps_to_stay -= filmstrip->swaps_to_stay > 0;
    struct fips_recorder_state now = recorder_state(filmstrip);
    bool is_first = !now.ends_at_swaps && !now.ends_at_markers;
    uint64_t frame = 0;
    bool due = is_first ? is_due(filmstrip, 0, &now) : choose_frame(filmstrip, &now, &frame);
    if (!due && (!fips_shrinker_is_busy(&filmstrip->shrinker) ||
                 ++filmstrip->swaps_waited % SWAPS_BEFORE_COLLECTING))
        return;
    if (would_change_a_query(filmstrip))
        return;
    filmstrip->swaps_waited = 0;
    int64_t begun = begin_work(filmstrip);
    if (is_first)
        filmstrip->helper.window = (struct fips_window){0};
    struct fips_thumbnail *thumbnail = visit_window(filmstrip, due ? &frame : NULL);
    if (is_first) {
        free(filmstrip->unnumbered);
        filmstrip->unnumbered = thumbnail;
    } else {
        fips_recorder_add_thumbnail(filmstrip->state->recorder, thumbnail, frame);
    }
    end_work(filmstrip, begun);
}

/* For a frame that no swap shows. Asking the window system would reset eglGetError here. */
static void read_target(struct fips_filmstrip *filmstrip, uint64_t frame, enum fips_frame_end end)
{
    if (end == FIPS_END_TIME) {
        fips_recorder_miss_thumbnail(
            filmstrip->state->recorder,
            "no swap, glFinish, glFlush or readback shows when a frame is whole");
        return;
    }
    if (!fips_state_may_time(filmstrip->state) || would_change_a_query(filmstrip))
        return;
    int64_t begun = begin_work(filmstrip);
    fips_recorder_add_thumbnail(filmstrip->state->recorder,
                                fips_direct_read_target(filmstrip->state, &filmstrip->refused),
                                frame);
    end_work(filmstrip, begun);
    if (end == FIPS_END_MARKER)
        filmstrip->marked_frames = frame + 1;
}

/* A start-up merge waits for its frame's GPU times, and a short run could end before they come. */
static void hasten_startup_merge(struct fips_filmstrip *filmstrip)
{
    int64_t begun = fips_timer_begin_work(filmstrip->timer);
    filmstrip->state->driver.Finish();
    fips_timer_collect(filmstrip->timer, FIPS_AT_ONCE);
    end_work(filmstrip, begun);
}

void fips_filmstrip_frame_ended(struct fips_filmstrip *filmstrip, enum fips_frame_end end)
{
    struct fips_recorder_state now = recorder_state(filmstrip);
    if (!is_wanted(filmstrip) || !now.frame)
        return;
    uint64_t frame = now.frame - 1;
    if (end == FIPS_END_SWAP) {
        if (is_due(filmstrip, frame, &now))
            fips_recorder_add_thumbnail(filmstrip->state->recorder, filmstrip->unnumbered, frame);
        else
            free(filmstrip->unnumbered);
        filmstrip->unnumbered = NULL;
    } else if (!filmstrip->has_swapped && is_due(filmstrip, frame, &now)) {
        read_target(filmstrip, frame, end);
    }
    if (recorder_state(filmstrip).holds_thumbnails && fips_state_may_time(filmstrip->state) &&
        fips_state_may_drain(filmstrip->state))
        hasten_startup_merge(filmstrip);
}

void fips_filmstrip_leaving(struct fips_filmstrip *filmstrip)
{
    struct fips_helper *helper = &filmstrip->helper;
    if (!helper->handle)
        return;
    /* The context may never be current again, so wait for its thumbnails; but do not stall a
     * program that releases it in every frame. */
    bool collects = fips_shrinker_is_busy(&filmstrip->shrinker) && !filmstrip->swaps_to_stay;
    bool is_destroyed = *filmstrip->destroyed;
    filmstrip->swaps_to_stay = SWAPS_OF_A_LONG_STAY;
    if (!collects && !is_destroyed)
        return;
    int64_t begun = fips_timer_begin_work(filmstrip->timer);
    bool found = fips_helper_begin(helper);
    if (found && is_destroyed)
        fips_helper_destroy(helper);
    else if (found)
        visit_helper(filmstrip, NULL, true);
    fips_helper_end(helper);
    /* After eglTerminate, its handle may come to name a context of the program's. */
    if (is_destroyed)
        helper->handle = NULL;
    end_work(filmstrip, begun);
}

void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip)
{
    if (!filmstrip)
        return;
    fips_helper_destroy(&filmstrip->helper);
    free(filmstrip->unnumbered);
    free(filmstrip);
}
