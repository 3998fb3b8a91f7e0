#include "gl/measure/trace/copies.h"

#include <string.h>

#include "gl/driver/formats.h"
#include "gl/measure/trace/steps.h"
#include "gl/state/draws/bindings.h"
#include "gl/state/memory/resources.h"
#include "gl/state/memory/textures.h"
#include "gl/state/scopes/passes.h"

GLbitfield fips_buffer_bits(GLenum name)
{
    return name == GL_DEPTH || name == GL_DEPTH_COMPONENT   ? GL_DEPTH_BUFFER_BIT
           : name == GL_STENCIL || name == GL_STENCIL_INDEX ? GL_STENCIL_BUFFER_BIT
           : name == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                      : GL_COLOR_BUFFER_BIT;
}

/* The buffers that a clear surely writes in whole. */
static GLbitfield unmasked_bits(struct fips_traced *traced)
{
    const struct fips_kit *kit = &traced->kit;
    GLint mask[4] = {0};
    if (traced->is_conditional || kit->driver->IsEnabled(GL_SCISSOR_TEST) ||
        (traced->has_whole_kit && kit->driver->IsEnabled(GL_RASTERIZER_DISCARD)))
        return 0;
    kit->driver->GetIntegerv(GL_COLOR_WRITEMASK, mask);
    return (mask[0] && mask[1] && mask[2] && mask[3] ? GL_COLOR_BUFFER_BIT : 0U) |
           (fips_kit_integer(kit, GL_DEPTH_WRITEMASK) ? GL_DEPTH_BUFFER_BIT : 0U) |
           ((uint8_t)fips_kit_integer(kit, GL_STENCIL_WRITEMASK) == UINT8_MAX
                ? GL_STENCIL_BUFFER_BIT
                : 0U);
}

void fips_trace_clear(struct fips_traced *traced, GLbitfield bits, GLint draw_buffer)
{
    GLuint name = traced->state->scope.draw_framebuffer;
    GLbitfield whole = 0;
    if (!fips_state_may_time(traced->state))
        return;
    if (name) {
        int64_t begun = fips_timer_begin_work(traced->timer);
        whole = unmasked_bits(traced);
        fips_timer_end_work(traced->timer, begun);
    }
    draw_buffer = FIPS_MAX(draw_buffer, FIPS_ALL_DRAW_BUFFERS);
    fips_step_access_framebuffer(traced, FIPS_EVENT_REPLACES, name, bits & whole, draw_buffer);
    fips_step_access_framebuffer(traced, FIPS_EVENT_DRAWS_OVER, name, bits & ~whole, draw_buffer);
}

/* The trace, if this frame has one and may ask the driver what it needs. */
static struct fips_traced *traced_of(const struct fips_tracer *tracer)
{
    return fips_state_may_time(tracer->timer->state) ? tracer->traced : NULL;
}

static void note_copied(struct fips_gl_state *state, const struct fips_attachment *image)
{
    if (image->object)
        fips_resource_used(state, image->is_renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE,
                           image->object, FIPS_WAS_COPIED);
}

void fips_trace_read_framebuffer(struct fips_tracer *tracer, int64_t framebuffer, GLbitfield bits)
{
    struct fips_gl_state *state = tracer->timer->state;
    GLuint name = framebuffer == FIPS_BOUND ? state->scope.read_framebuffer : (GLuint)framebuffer;
    const struct fips_framebuffer *read = name ? fips_framebuffer_for(state, name) : NULL;
    if (read && bits & GL_COLOR_BUFFER_BIT && read->read_point < FIPS_COLOUR_POINTS)
        note_copied(state, &read->attachments[read->read_point]);
    if (read && bits & GL_DEPTH_BUFFER_BIT)
        note_copied(state, &read->attachments[FIPS_DEPTH_POINT]);
    if (read && bits & GL_STENCIL_BUFFER_BIT)
        note_copied(state, &read->attachments[FIPS_STENCIL_POINT]);
    if (traced_of(tracer))
        fips_step_access_framebuffer(tracer->traced, FIPS_EVENT_COPIES, name, bits,
                                     FIPS_READ_BUFFER);
}

void fips_trace_blit(struct fips_tracer *tracer, int64_t framebuffer, GLbitfield bits)
{
    fips_trace_read_framebuffer(tracer, framebuffer, bits);
    if (traced_of(tracer))
        fips_step_access_framebuffer(tracer->traced, FIPS_EVENT_DRAWS_OVER,
                                     tracer->timer->state->scope.draw_framebuffer, bits,
                                     FIPS_ALL_DRAW_BUFFERS);
}

void fips_trace_read_image(struct fips_tracer *tracer, GLenum target, GLuint name, GLint level)
{
    struct fips_gl_state *state = tracer->timer->state;
    if (!name)
        name = fips_bound_object(state, fips_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target);
    struct fips_attachment image = {name, level, -1, target == GL_RENDERBUFFER};
    note_copied(state, &image);
    if (traced_of(tracer))
        fips_step_access_image(tracer->traced, FIPS_EVENT_COPIES, &image, FIPS_ALL_PLANES);
}

void fips_trace_read_buffer(struct fips_traced *traced, GLenum target, GLuint name)
{
    struct fips_gl_state *state = traced->state;
    if (!state->group->has_written_buffers)
        return;
    name = name ? name : fips_bound_object(state, target);
    if (!fips_resource_find(state, GL_BUFFER, name, false))
        return;
    fips_step_begin(traced, 0);
    fips_step_access_buffer(traced, FIPS_EVENT_COPIES, name);
}

void fips_trace_begin_texture(struct fips_tracer *tracer, enum fips_pass_kind kind, GLenum target,
                              GLuint name, GLint level)
{
    tracer->written_texture =
        target == GL_RENDERBUFFER
            ? 0
            : fips_pass_begin_texture(tracer->timer->state, kind, target, name, level);
}

static GLbitfield bits_of_texture(struct fips_gl_state *state, GLuint name)
{
    char format[32] = "";
    GLenum known = fips_texture_describe(state, name).format;
    fips_format_name(known, format, sizeof format);
    return !known                    ? FIPS_ALL_BUFFER_BITS
           : strstr(format, "DEPTH") ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                     : GL_COLOR_BUFFER_BIT;
}

void fips_trace_end_copy(struct fips_tracer *tracer, GLint level, bool reads_framebuffer)
{
    struct fips_gl_state *state = tracer->timer->state;
    GLbitfield bits = bits_of_texture(state, tracer->written_texture);
    if (reads_framebuffer)
        fips_trace_read_framebuffer(tracer, FIPS_BOUND, bits);
    if (traced_of(tracer)) {
        fips_step_access_image(tracer->traced, FIPS_EVENT_DRAWS_OVER,
                               &FIPS_ATTACHMENT(tracer->written_texture, level, -1),
                               FIPS_ALL_PLANES);
        tracer->traced->shown.is_depth = !(bits & GL_COLOR_BUFFER_BIT);
    }
    tracer->written_texture = state->scope.texture_pass = 0;
}

void fips_trace_end_mipmaps(struct fips_tracer *tracer)
{
    struct fips_gl_state *state = tracer->timer->state;
    if (tracer->written_texture) {
        fips_trace_read_image(tracer, 0, tracer->written_texture, 0);
        if (traced_of(tracer))
            fips_step_access_image(tracer->traced, FIPS_EVENT_DRAWS_OVER,
                                   &FIPS_ATTACHMENT(tracer->written_texture, 1, -1),
                                   FIPS_WHOLE_RESOURCE & ~1U);
    }
    tracer->written_texture = state->scope.texture_pass = 0;
}

void fips_trace_export(struct fips_recorder *recorder, struct fips_tracer *tracer, unsigned target,
                       GLuint name)
{
    /* EGL_GL_TEXTURE_2D, then the other textures' targets, and last EGL_GL_RENDERBUFFER. */
    enum {
        FIRST_GL_TARGET = 0x30B1,
        LAST_GL_TARGET = 0x30B9
    };
    if (target < FIRST_GL_TARGET || target > LAST_GL_TARGET)
        return;
    if (tracer)
        fips_resource_used(tracer->timer->state,
                           target == LAST_GL_TARGET ? GL_RENDERBUFFER : GL_TEXTURE, name,
                           FIPS_WAS_SHARED);
    else if (recorder)
        fips_recorder_doubt_traces(recorder);
}
