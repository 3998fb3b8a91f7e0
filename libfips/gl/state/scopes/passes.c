#include "gl/state/scopes/passes.h"

#include <inttypes.h>
#include <stdio.h>

#include "gl/intercept/call.h"
#include "gl/measure/filmstrip/side.h"
#include "gl/state/memory/textures.h"
#include "model/renderers.h"
#include "preload/process.h"
#include "recorder/names.h"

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

static struct framebuffer *framebuffer_for(struct fips_context *context, GLuint name)
{
    return fips_map_object(&context->scope.framebuffers, name, sizeof(struct framebuffer));
}

static void changed(struct fips_context *context, struct framebuffer *framebuffer)
{
    if (framebuffer)
        framebuffer->pass = 0;
    fips_pass_reselect(context);
}

/* Asking the window system can raise an X error or reset eglGetError. The viewport starts out as
 * the window, and a program that resizes makes it follow. */
static void read_window_size(struct fips_context *context)
{
    GLint viewport[4] = {0};
    uint32_t *size = context->scope.window_size;
    context->driver.GetIntegerv(GL_VIEWPORT, viewport);
    if (!viewport[0] && !viewport[1] &&
        ((uint32_t)viewport[2] > size[0] || (uint32_t)viewport[3] > size[1])) {
        size[0] = (uint32_t)viewport[2];
        size[1] = (uint32_t)viewport[3];
        changed(context, framebuffer_for(context, 0));
    }
}

void fips_passes_init(struct fips_context *context)
{
    static _Atomic uint32_t contexts;
    context->scope.serial = ++contexts;
    context->scope.records_sites = fips_settings.stacks;
    context->scope.whole_passes =
        fips_settings.by == FIPS_BY_PASS && fips_renderer_is_tiler(context->driver.renderer);
    read_window_size(context);
}

void fips_pass_measure_window(struct fips_context *context)
{
    struct fips_side side = {.driver = &context->driver,
                             .program_handle = context->registration->handle};
    uint32_t *size = context->scope.window_size;
    bool found = fips_side_begin(&side);
    fips_side_end(&side);
    context->scope.window_is_measured = found;
    if (found && (side.window.size.width != size[0] || side.window.size.height != size[1])) {
        size[0] = side.window.size.width;
        size[1] = side.window.size.height;
        changed(context, framebuffer_for(context, 0));
    }
}

FIPS_EACH_FRAME void fips_pass_check_window(struct fips_context *context)
{
    struct fips_scope *scope = &context->scope;
    if (context->epoch & FIPS_EPOCH_TIMED && !scope->draw_framebuffer &&
        !scope->window_is_measured && fips_context_may_ask(context) &&
        scope->timed_swaps++ % WINDOW_CHECK_PERIOD == 0)
        read_window_size(context);
}

static uint32_t known_pass(const struct fips_context *context,
                           const struct framebuffer *framebuffer)
{
    return framebuffer && framebuffer->generation == context->group->render_target_generation
               ? framebuffer->pass
               : 0;
}

void fips_framebuffer_bound(struct fips_context *context, GLenum target, GLuint name)
{
    struct fips_scope *scope = &context->scope;
    fips_context_assume_outside(context);
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        scope->read_framebuffer = name;
    if ((target != GL_FRAMEBUFFER && target != GL_DRAW_FRAMEBUFFER) ||
        name == scope->draw_framebuffer || !fips_context_may_ask(context))
        return;
    struct framebuffer *framebuffer = (void *)fips_map_get(&scope->framebuffers, name);
    /* Only the driver knows whether the name was ever generated, so it is asked once. */
    if (name && !(framebuffer && framebuffer->verified)) {
        if ((GLuint)fips_driver_integer(&context->driver, GL_DRAW_FRAMEBUFFER_BINDING) != name)
            return;
        if ((framebuffer = framebuffer_for(context, name)))
            framebuffer->verified = true;
    }
    scope->draw_framebuffer = name;
    scope->pass = known_pass(context, framebuffer);
    context->part.counters.framebuffer_switches++;
    fips_call_retarget_draws(context);
}

void fips_framebuffers_deleted(struct fips_context *context, GLsizei count, const GLuint *names)
{
    struct fips_scope *scope = &context->scope;
    for (GLsizei i = 0; names && i < count; i++) {
        free((void *)fips_map_remove(&scope->framebuffers, names[i]));
        if (scope->draw_framebuffer == names[i])
            scope->draw_framebuffer = 0;
        if (scope->read_framebuffer == names[i])
            scope->read_framebuffer = 0;
    }
    fips_pass_reselect(context);
}

void fips_framebuffer_labelled(struct fips_context *context, GLuint name, const char *label,
                               size_t length)
{
    struct framebuffer *framebuffer = name ? framebuffer_for(context, name) : NULL;
    if (framebuffer)
        snprintf(framebuffer->label, sizeof framebuffer->label, "%.*s", (int)length, label);
    changed(context, framebuffer);
}

void fips_framebuffer_attach(struct fips_context *context, GLenum target, GLuint name, GLenum point,
                             bool is_renderbuffer, GLuint object, GLint level)
{
    if (target)
        name = target == GL_READ_FRAMEBUFFER ? context->scope.read_framebuffer
                                             : context->scope.draw_framebuffer;
    struct framebuffer *framebuffer = name ? framebuffer_for(context, name) : NULL;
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
        fips_texture_attached(context, object);
    changed(context, framebuffer);
}

void fips_pass_divert(struct fips_context *context, GLuint name)
{
    context->scope.diverted_framebuffer = context->scope.draw_framebuffer;
    context->scope.draw_framebuffer = name;
    fips_pass_reselect(context);
}

void fips_pass_resume(struct fips_context *context)
{
    context->scope.draw_framebuffer = context->scope.diverted_framebuffer;
    fips_pass_reselect(context);
}

/* GL draws where all attachments overlap. */
static void measure(struct fips_context *context, const struct framebuffer *framebuffer,
                    uint32_t size[2])
{
    for (const struct attachment *attachment = framebuffer->attachments;
         attachment < framebuffer->attachments + POINTS; attachment++) {
        uint32_t own[2] = {0};
        if (attachment->object)
            fips_attachment_size(context, attachment->is_renderbuffer, attachment->object,
                                 attachment->level, own);
        for (int axis = 0; axis < 2; axis++)
            if (own[axis] && (!size[axis] || own[axis] < size[axis]))
                size[axis] = own[axis];
    }
}

uint32_t fips_pass_select(struct fips_context *context)
{
    struct fips_scope *scope = &context->scope;
    GLuint name = scope->draw_framebuffer;
    struct framebuffer *framebuffer = framebuffer_for(context, name);
    if (!framebuffer)
        return FIPS_MERGED_PASSES;
    if ((scope->pass = known_pass(context, framebuffer)))
        return scope->pass;

    framebuffer->generation = context->group->render_target_generation;
    uint32_t size[2] = {name ? 0 : scope->window_size[0], name ? 0 : scope->window_size[1]};
    measure(context, framebuffer, size);
    char detail[32] = "";
    if (size[0])
        snprintf(detail, sizeof detail, "%" PRIu32 "x%" PRIu32, size[0], size[1]);
    /* Contexts number their framebuffers apart, but may well draw to one window. */
    uint32_t pass = fips_name_find(
        fips_the_recorder,
        &(struct fips_new_name){
            .kind = FIPS_NAME_PASS, .number = name, .label = framebuffer->label, .detail = detail},
        name ? scope->serial : 0);
    return scope->pass = framebuffer->pass = pass ? pass : FIPS_MERGED_PASSES;
}
