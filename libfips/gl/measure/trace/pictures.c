#include "gl/measure/trace/pictures.h"

#include "base/clock.h"
#include "gl/measure/experiments/previews.h"
#include "gl/measure/trace/traced.h"
#include "gl/state/memory/textures.h"

enum {
    MOST_SIDE = 128,
    MOST_PICTURES = 512,
    PAUSE_PER_COST = 50 /* which makes pictures 2% of the run */
};
static const uint64_t most_frame_ns = 40 * FIPS_MS;

void fips_pass_pictures_begin_frame(struct fips_pass_pictures *pictures, struct fips_traced *traced,
                                    bool is_last)
{
    const struct fips_settings *settings = traced->state->settings;
    if (pictures->spent_ns <= most_frame_ns && pictures->steps)
        pictures->first_step = 0;
    pictures->are_due = is_last && (settings->why || settings->filmstrip) &&
                        traced->has_whole_kit && pictures->taken < MOST_PICTURES &&
                        traced->timer->clock->now_ns >= pictures->next_ns &&
                        fips_recorder_wants_thumbnails(traced->state->recorder);
    if (is_last && pictures->first_step)
        fips_recorder_ask_trace(traced->state->recorder);
    fips_map_clear(&pictures->visits, NULL);
    pictures->last_pass = pictures->steps = 0;
    pictures->spent_ns = 0;
}

static struct fips_thumbnail *read_shown(struct fips_kit *kit, const struct fips_shown *shown)
{
    const struct fips_attachment *image = &shown->image;
    uint32_t size[3] = {kit->state->scope.window_size[0], kit->state->scope.window_size[1]};
    GLuint source = 0, programs = kit->draw_framebuffer;
    if (shown->is_window) {
        kit->BindFramebuffer(GL_FRAMEBUFFER, 0);
    } else if ((image->is_renderbuffer ? kit->IsRenderbuffer : kit->IsTexture)(image->object)) {
        source = fips_target_attach(kit, fips_texture_describe(kit->state, image->object).target,
                                    image, shown->is_depth);
        fips_attachment_size(kit->state, image->is_renderbuffer, image->object, image->level, size);
    } else {
        return NULL;
    }
    struct fips_draw_target target = {.size = {size[0], size[1]}};
    kit->draw_framebuffer = source;
    bool is_readable = fips_target_describe_bound(kit, &(struct fips_window){0}, &target);
    kit->draw_framebuffer = programs;
    struct fips_thumbnail *thumbnail =
        is_readable
            ? fips_preview_read(kit, source, &target,
                                fips_thumbnail_size(
                                    target.size, (FIPS_MAX(size[0], size[1]) - 1) / MOST_SIDE + 1))
            : NULL;
    kit->DeleteFramebuffers(1, &source);
    return thumbnail;
}

void fips_pass_pictures_take(struct fips_pass_pictures *pictures, struct fips_traced *traced)
{
    struct fips_gl_state *state = traced->state;
    if (!pictures->are_due || !traced->pass)
        return;
    uintptr_t visits = fips_map_get(&pictures->visits, traced->pass);
    if (traced->pass != pictures->last_pass)
        fips_map_put(&pictures->visits, traced->pass, ++visits);
    pictures->last_pass = traced->pass;
    if (pictures->steps++ < pictures->first_step || pictures->spent_ns > most_frame_ns ||
        !traced->shown.is_known || traced->is_conditional || !fips_state_may_time(state) ||
        !fips_state_may_drain(state))
        return;
    fips_stopwatch_start(&pictures->watch);
    fips_stopwatch_drain(&pictures->watch);
    fips_kit_enter(&traced->kit);
    struct fips_thumbnail *thumbnail = read_shown(&traced->kit, &traced->shown);
    fips_stopwatch_settle(&pictures->watch);
    fips_kit_leave(&traced->kit);
    uint64_t ns = fips_stopwatch_stop(&pictures->watch);
    pictures->spent_ns += ns;
    pictures->next_ns = traced->timer->clock->now_ns + PAUSE_PER_COST * pictures->spent_ns;
    /* A later trace goes on from here. */
    pictures->first_step = pictures->steps;
    if (pictures->spent_ns > most_frame_ns)
        fips_recorder_ask_trace(state->recorder);
    if (!thumbnail)
        return;
    thumbnail->pass = traced->pass;
    thumbnail->visit = (uint32_t)visits - 1;
    pictures->taken++;
    fips_recorder_add_thumbnail(state->recorder, thumbnail, state->slicer.plan.frame);
}
