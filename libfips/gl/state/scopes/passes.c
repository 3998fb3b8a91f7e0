#include "gl/state/scopes/passes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/state/memory/textures.h"
#include "recorder/names.h"
#include "records/renderers.h"

enum {
    COLOUR_POINTS = 8,
    DEPTH_POINT = COLOUR_POINTS,
    STENCIL_POINT,
    POINTS,
    WINDOW_CHECK_PERIOD = 64
};

struct framebuffer {
    bool verified;
    uint32_t pass, generation; /* the pass holds while no render target has been resized */
    char label[FIPS_MAX_LABEL_BYTES + 1];
    struct attachment {
        GLuint object;
        GLint level;
        bool is_renderbuffer;
    } attachments[POINTS];
};

static struct framebuffer *framebuffer_for(struct fips_gl_state *state, GLuint name)
{
    return fips_map_object(&state->scope.framebuffers, name, sizeof(struct framebuffer));
}

static void changed(struct fips_gl_state *state, struct framebuffer *framebuffer)
{
    if (framebuffer)
        framebuffer->pass = 0;
    fips_pass_reselect(state);
}

/* Asking the window system can raise an X error or reset eglGetError. The viewport starts out as
 * the window, and a program that resizes makes it follow. */
static void read_window_size(struct fips_gl_state *state)
{
    GLint viewport[4] = {0};
    uint32_t *size = state->scope.window_size;
    state->driver.GetIntegerv(GL_VIEWPORT, viewport);
    if (!viewport[0] && !viewport[1] &&
        ((uint32_t)viewport[2] > size[0] || (uint32_t)viewport[3] > size[1])) {
        size[0] = (uint32_t)viewport[2];
        size[1] = (uint32_t)viewport[3];
        changed(state, framebuffer_for(state, 0));
    }
}

/* A query inside a tiler's pass would split it, so that happens only if an option needs it. */
static bool times_whole_passes(const struct fips_gl_state *state)
{
    const struct fips_settings *settings = state->settings;
    bool needs_shaders = (settings->by != FIPS_BY_OP && settings->by < FIPS_KEY_COUNT) ||
                         settings->method != FIPS_METHOD_AUTO || settings->stacks ||
                         settings->why || *settings->trial;
    return fips_renderer_has(state->driver.renderer, FIPS_QUIRK_TILER) &&
           (settings->by == FIPS_BY_PASS || !needs_shaders);
}

void fips_passes_init(struct fips_gl_state *state, uint32_t context_number)
{
    state->scope.context_number = context_number;
    state->scope.whole_passes = times_whole_passes(state);
    read_window_size(state);
}

void fips_pass_set_window(struct fips_gl_state *state, uint32_t width, uint32_t height)
{
    uint32_t *size = state->scope.window_size;
    state->scope.window_is_measured = width > 0;
    if (width && (width != size[0] || height != size[1])) {
        size[0] = width;
        size[1] = height;
        changed(state, framebuffer_for(state, 0));
    }
}

FIPS_EACH_FRAME void fips_pass_check_window(struct fips_gl_state *state)
{
    struct fips_scope *scope = &state->scope;
    if (state->epoch & FIPS_EPOCH_TIMED && !scope->draw_framebuffer && !scope->window_is_measured &&
        fips_state_may_ask(state) && scope->timed_swaps++ % WINDOW_CHECK_PERIOD == 0)
        read_window_size(state);
}

static uint32_t known_pass(const struct fips_gl_state *state, const struct framebuffer *framebuffer)
{
    return framebuffer && framebuffer->generation == state->group->render_target_generation
               ? framebuffer->pass
               : 0;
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
    struct framebuffer *framebuffer = (void *)fips_map_get(&scope->framebuffers, name);
    /* Only the driver knows whether the name was ever generated, so it is asked once. */
    if (name && !(framebuffer && framebuffer->verified)) {
        if ((GLuint)fips_driver_integer(&state->driver, GL_DRAW_FRAMEBUFFER_BINDING) != name)
            return;
        if ((framebuffer = framebuffer_for(state, name)))
            framebuffer->verified = true;
    }
    scope->draw_framebuffer = name;
    scope->pass = known_pass(state, framebuffer);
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
    struct framebuffer *framebuffer = name ? framebuffer_for(state, name) : NULL;
    if (framebuffer)
        snprintf(framebuffer->label, sizeof framebuffer->label, "%.*s", (int)length, label);
    changed(state, framebuffer);
}

void fips_framebuffer_attach(struct fips_gl_state *state, GLenum target, GLuint name, GLenum point,
                             bool is_renderbuffer, GLuint object, GLint level)
{
    if (target)
        name = target == GL_READ_FRAMEBUFFER ? state->scope.read_framebuffer
                                             : state->scope.draw_framebuffer;
    struct framebuffer *framebuffer = name ? framebuffer_for(state, name) : NULL;
    if (!framebuffer)
        return;
    struct attachment attachment = {object, level, is_renderbuffer};
    if (point - GL_COLOR_ATTACHMENT0 < COLOUR_POINTS)
        framebuffer->attachments[point - GL_COLOR_ATTACHMENT0] = attachment;
    if (point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        framebuffer->attachments[DEPTH_POINT] = attachment;
    if (point == GL_STENCIL_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        framebuffer->attachments[STENCIL_POINT] = attachment;
    if (object && !is_renderbuffer)
        fips_texture_attached(state, object);
    changed(state, framebuffer);
}

void fips_pass_divert(struct fips_gl_state *state, GLuint name)
{
    state->scope.diverted_framebuffer = state->scope.draw_framebuffer;
    state->scope.draw_framebuffer = name;
    fips_pass_reselect(state);
}

void fips_pass_resume(struct fips_gl_state *state)
{
    state->scope.draw_framebuffer = state->scope.diverted_framebuffer;
    fips_pass_reselect(state);
}

bool fips_pass_lacks_colour(const struct fips_gl_state *state)
{
    const struct framebuffer *framebuffer =
        (void *)fips_map_get(&state->scope.framebuffers, state->scope.draw_framebuffer);
    if (!framebuffer || !framebuffer->attachments[DEPTH_POINT].object)
        return false;
    for (int point = 0; point < COLOUR_POINTS; point++)
        if (framebuffer->attachments[point].object)
            return false;
    return true;
}

/* GL draws where all attachments overlap. */
static void measure(struct fips_gl_state *state, const struct framebuffer *framebuffer,
                    uint32_t size[2])
{
    for (const struct attachment *attachment = framebuffer->attachments;
         attachment < framebuffer->attachments + POINTS; attachment++) {
        uint32_t own[2] = {0};
        if (attachment->object)
            fips_attachment_size(state, attachment->is_renderbuffer, attachment->object,
                                 attachment->level, own);
        for (int axis = 0; axis < 2; axis++)
            if (own[axis] && (!size[axis] || own[axis] < size[axis]))
                size[axis] = own[axis];
    }
}

uint32_t fips_pass_select(struct fips_gl_state *state)
{
    struct fips_scope *scope = &state->scope;
    GLuint name = scope->draw_framebuffer;
    struct framebuffer *framebuffer = framebuffer_for(state, name);
    if (!framebuffer)
        return FIPS_MERGED_PASSES;
    if ((scope->pass = known_pass(state, framebuffer)))
        return scope->pass;

    framebuffer->generation = state->group->render_target_generation;
    uint32_t size[2] = {name ? 0 : scope->window_size[0], name ? 0 : scope->window_size[1]};
    measure(state, framebuffer, size);
    char detail[32] = "";
    if (size[0])
        snprintf(detail, sizeof detail, "%" PRIu32 "x%" PRIu32, size[0], size[1]);
    /* Contexts number their framebuffers apart, but may well draw to one window. */
    uint32_t pass = fips_name_find(
        state->recorder,
        &(struct fips_new_name){
            .kind = FIPS_NAME_PASS, .number = name, .label = framebuffer->label, .detail = detail},
        name ? scope->context_number : 0);
    return scope->pass = framebuffer->pass = pass ? pass : FIPS_MERGED_PASSES;
}
