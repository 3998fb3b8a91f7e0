#include "gl/measure/trace/steps.h"

#include <string.h>

#include "gl/measure/trace/bindings.h"
#include "gl/state/memory/resources.h"

void fips_step_hand_over(struct fips_traced *traced)
{
    if (traced->event_count > 1 || traced->is_partial)
        fips_recorder_add_events(traced->state->recorder, traced->trace, traced->events,
                                 traced->event_count, traced->is_partial);
    traced->events[0] = (struct fips_event){FIPS_EVENT_STEP, (uint16_t)traced->pass};
    traced->event_count = 1;
    traced->stale = FIPS_STALE_ALL;
}

void fips_step_begin(struct fips_traced *traced, uint32_t pass)
{
    if (pass == traced->pass)
        return;
    fips_pass_pictures_take(&traced->pictures, traced);
    traced->pass = pass;
    traced->shown.is_known = false;
    fips_step_hand_over(traced);
}

static struct fips_event *append(struct fips_traced *traced, struct fips_event event)
{
    if (traced->event_count == FIPS_MAX_STEP_EVENTS)
        fips_step_hand_over(traced);
    traced->events[traced->event_count] = event;
    return &traced->events[traced->event_count++];
}

struct fips_event *fips_step_event(struct fips_traced *traced, enum fips_event_kind kind,
                                   uint32_t id)
{
    for (struct fips_event *it = traced->events + traced->event_count; it-- > traced->events;)
        if (it->kind == kind && it->id == id)
            return it;
    return append(traced, (struct fips_event){(uint16_t)kind, (uint16_t)id});
}

/* Within a step, a repeat changes nothing that another step could see. */
void fips_step_add(struct fips_traced *traced, struct fips_event event)
{
    for (const struct fips_event *it = traced->events + traced->event_count; it-- > traced->events;)
        if (memcmp(it, &event, sizeof event) == 0)
            return;
    append(traced, event);
}

static void access_resource(struct fips_traced *traced, enum fips_event_kind kind, GLenum type,
                            GLuint name, uint32_t part)
{
    uint32_t id = fips_resource_find(traced->state, type, name, fips_event_writes(kind));
    traced->is_partial |= !id && name && fips_event_writes(kind) && type != GL_BUFFER;
    if (id)
        fips_step_add(traced, (struct fips_event){(uint16_t)kind, (uint16_t)id, {part}});
}

void fips_step_access_buffer(struct fips_traced *traced, enum fips_event_kind kind, GLuint name)
{
    access_resource(traced, kind, GL_BUFFER, name, FIPS_WHOLE_RESOURCE);
}

/* `planes` may have bits for further levels. */
void fips_step_access_image(struct fips_traced *traced, enum fips_event_kind kind,
                            const struct fips_attachment *image, uint32_t planes)
{
    if (!image->object)
        return;
    access_resource(traced, kind, image->is_renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE,
                    image->object, fips_part(image->level, image->layer, planes));
    if (!fips_event_writes(kind))
        return;
    if (!traced->shown.is_known && planes & FIPS_MAIN_PLANE)
        traced->shown = (struct fips_shown){true, .image = *image};
    if (!image->is_renderbuffer && fips_texture_watch(traced->state, image->object) &&
        fips_traced_may_be_bound(traced, image->object))
        fips_resource_used(traced->state, GL_TEXTURE, image->object, FIPS_WAS_LEFT_BOUND);
}

static void access_colours(struct fips_traced *traced, enum fips_event_kind kind,
                           const struct fips_framebuffer *framebuffer, int draw_buffer)
{
    for (int i = 0; i < FIPS_COLOUR_POINTS; i++) {
        uint8_t point =
            draw_buffer == FIPS_READ_BUFFER ? framebuffer->read_point : framebuffer->draw_points[i];
        if (point < FIPS_COLOUR_POINTS &&
            (draw_buffer == FIPS_ALL_DRAW_BUFFERS || i == FIPS_MAX(draw_buffer, 0)))
            fips_step_access_image(traced, kind, &framebuffer->attachments[point], FIPS_MAIN_PLANE);
    }
}

void fips_step_access_framebuffer(struct fips_traced *traced, enum fips_event_kind kind,
                                  GLuint name, GLbitfield bits, int draw_buffer)
{
    const struct fips_framebuffer *framebuffer = fips_framebuffer_for(traced->state, name);
    if (!name && bits) {
        fips_step_add(traced, (struct fips_event){(uint16_t)kind, 0, {FIPS_WHOLE_RESOURCE}});
        if (fips_event_writes(kind))
            traced->shown = (struct fips_shown){true, true};
    }
    traced->is_partial |= !framebuffer;
    if (!name || !framebuffer)
        return;
    bool had_shown = traced->shown.is_known && !traced->shown.is_depth;
    struct fips_shown before = traced->shown;
    traced->shown.is_known = had_shown;
    if (bits & GL_COLOR_BUFFER_BIT)
        access_colours(traced, kind, framebuffer, draw_buffer);
    /* A colour says more about a step than depth does. */
    bool has_colour = traced->shown.is_known;
    traced->shown = has_colour ? traced->shown : before;
    if (bits & GL_DEPTH_BUFFER_BIT)
        fips_step_access_image(traced, kind, &framebuffer->attachments[FIPS_DEPTH_POINT],
                               FIPS_MAIN_PLANE);
    traced->shown.is_depth = !has_colour;
    if (bits & GL_STENCIL_BUFFER_BIT)
        fips_step_access_image(traced, kind, &framebuffer->attachments[FIPS_STENCIL_POINT],
                               FIPS_STENCIL_PLANE);
}
