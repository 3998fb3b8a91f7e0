#include "gl/state/scopes/framebuffers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/memory/textures.h"

struct fips_framebuffer *fips_framebuffer_for(struct fips_gl_state *state, GLuint name)
{
    struct fips_framebuffer *framebuffer = (void *)fips_map_get(&state->scope.framebuffers, name);
    if (!framebuffer &&
        (framebuffer = fips_map_object(&state->scope.framebuffers, name, sizeof *framebuffer)))
        memset(framebuffer->draw_points + 1, FIPS_ATTACHMENT_POINTS, FIPS_COLOUR_POINTS - 1);
    return framebuffer;
}

void fips_framebuffer_changed(struct fips_gl_state *state, struct fips_framebuffer *framebuffer)
{
    if (framebuffer)
        framebuffer->pass = 0;
    fips_pass_reselect(state);
}

void fips_framebuffer_bound(struct fips_gl_state *state, GLenum target, GLuint name)
{
    struct fips_scope *scope = &state->scope;
    fips_state_assume_outside(state);
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        scope->read_framebuffer = name;
    if ((target != GL_FRAMEBUFFER && target != GL_DRAW_FRAMEBUFFER) ||
        name == scope->draw_framebuffer || !fips_state_may_ask(state))
        return;
    struct fips_framebuffer *framebuffer = (void *)fips_map_get(&scope->framebuffers, name);
    /* Only the driver knows whether the name was ever generated, so it is asked once. */
    if (name && !(framebuffer && framebuffer->verified)) {
        if ((GLuint)fips_driver_integer(&state->driver, GL_DRAW_FRAMEBUFFER_BINDING) != name)
            return;
        if ((framebuffer = fips_framebuffer_for(state, name)))
            framebuffer->verified = true;
    }
    scope->draw_framebuffer = name;
    scope->framebuffer_changes++;
    scope->pass = fips_framebuffer_known_pass(state, framebuffer);
    state->counts.counters.framebuffer_switches++;
    state->key_changes |= FIPS_KEY_CHANGED;
}

void fips_framebuffers_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    struct fips_scope *scope = &state->scope;
    for (GLsizei i = 0; names && i < count; i++) {
        free((void *)fips_map_remove(&scope->framebuffers, names[i]));
        if (scope->draw_framebuffer == names[i])
            scope->draw_framebuffer = 0;
        if (scope->read_framebuffer == names[i])
            scope->read_framebuffer = 0;
    }
    fips_pass_reselect(state);
}

void fips_framebuffer_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                               size_t length)
{
    struct fips_framebuffer *framebuffer = name ? fips_framebuffer_for(state, name) : NULL;
    if (framebuffer)
        snprintf(framebuffer->label, sizeof framebuffer->label, "%.*s", (int)length, label);
    fips_framebuffer_changed(state, framebuffer);
}

/* NULL for the window's. */
static struct fips_framebuffer *find(struct fips_gl_state *state, GLenum target, GLuint name)
{
    if (target)
        name = target == GL_READ_FRAMEBUFFER ? state->scope.read_framebuffer
                                             : state->scope.draw_framebuffer;
    return name ? fips_framebuffer_for(state, name) : NULL;
}

static uint8_t colour_point(GLenum name)
{
    return name - GL_COLOR_ATTACHMENT0 < FIPS_COLOUR_POINTS ? (uint8_t)(name - GL_COLOR_ATTACHMENT0)
                                                            : FIPS_ATTACHMENT_POINTS;
}

void fips_framebuffer_attach(struct fips_gl_state *state, GLenum target, GLuint name, GLenum point,
                             struct fips_attachment attachment)
{
    struct fips_framebuffer *framebuffer = find(state, target, name);
    if (!framebuffer)
        return;
    if (colour_point(point) < FIPS_COLOUR_POINTS)
        framebuffer->attachments[colour_point(point)] = attachment;
    if (point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        framebuffer->attachments[FIPS_DEPTH_POINT] = attachment;
    if (point == GL_STENCIL_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        framebuffer->attachments[FIPS_STENCIL_POINT] = attachment;
    if (attachment.object && !attachment.is_renderbuffer)
        fips_texture_attached(state, attachment.object, attachment.level);
    fips_framebuffer_changed(state, framebuffer);
}

void fips_framebuffer_draw_to(struct fips_gl_state *state, GLenum target, GLuint name,
                              GLsizei count, const GLenum *buffers)
{
    struct fips_framebuffer *framebuffer = find(state, target, name);
    for (GLsizei i = 0; framebuffer && buffers && i < FIPS_COLOUR_POINTS; i++)
        framebuffer->draw_points[i] = colour_point(i < count ? buffers[i] : GL_NONE);
    state->scope.framebuffer_changes++;
}

void fips_framebuffer_read_from(struct fips_gl_state *state, GLenum target, GLuint name,
                                GLenum buffer)
{
    struct fips_framebuffer *framebuffer = find(state, target, name);
    if (framebuffer)
        framebuffer->read_point = colour_point(buffer);
}

bool fips_framebuffer_lacks_colour(const struct fips_gl_state *state)
{
    const struct fips_framebuffer *framebuffer =
        (void *)fips_map_get(&state->scope.framebuffers, state->scope.draw_framebuffer);
    if (!framebuffer || !framebuffer->attachments[FIPS_DEPTH_POINT].object)
        return false;
    for (int point = 0; point < FIPS_COLOUR_POINTS; point++)
        if (framebuffer->attachments[point].object)
            return false;
    return true;
}
