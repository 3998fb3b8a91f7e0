#include "gl/state/scopes/passes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gl/state/memory/objects.h"
#include "gl/state/memory/resources.h"
#include "gl/state/memory/textures.h"
#include "recorder/names.h"
#include "records/renderers.h"

enum {
    WINDOW_CHECK_PERIOD = 64
};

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
        fips_framebuffer_changed(state, fips_framebuffer_for(state, 0));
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
        fips_framebuffer_changed(state, fips_framebuffer_for(state, 0));
    }
}

FIPS_EACH_FRAME void fips_pass_check_window(struct fips_gl_state *state)
{
    struct fips_scope *scope = &state->scope;
    if (state->epoch & FIPS_EPOCH_TIMED && !scope->draw_framebuffer && !scope->window_is_measured &&
        fips_state_may_ask(state) && scope->timed_swaps++ % WINDOW_CHECK_PERIOD == 0)
        read_window_size(state);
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

/* GL draws where all attachments overlap. */
static void measure(struct fips_gl_state *state, const struct fips_framebuffer *framebuffer,
                    uint32_t size[2])
{
    for (const struct fips_attachment *attachment = framebuffer->attachments;
         attachment < framebuffer->attachments + FIPS_ATTACHMENT_POINTS; attachment++) {
        uint32_t own[3] = {0};
        if (attachment->object)
            fips_attachment_size(state, attachment->is_renderbuffer, attachment->object,
                                 attachment->level, own);
        for (int axis = 0; axis < 2; axis++)
            if (own[axis] && (!size[axis] || own[axis] < size[axis]))
                size[axis] = own[axis];
    }
}

/* How many other images of that size the framebuffer has drawn to earlier in this frame. The images
 * themselves do not tell passes apart, since programs swap or remake them from frame to frame. */
static uint32_t count_earlier_uses(const struct fips_gl_state *state,
                                   struct fips_framebuffer *framebuffer, const uint32_t size[2])
{
    struct fips_framebuffer_use use = {{size[0], size[1]}};
    for (int point = 0; point < FIPS_ATTACHMENT_POINTS && !use.image; point++)
        use.image = framebuffer->attachments[point].object;
    if (framebuffer->used_in_frame != state->slicer.plan.frame)
        framebuffer->use_count = 0;
    framebuffer->used_in_frame = state->slicer.plan.frame;
    uint32_t earlier = 0;
    for (size_t i = 0; i < framebuffer->use_count; i++) {
        if (memcmp(&framebuffer->uses[i], &use, sizeof use) == 0)
            return earlier;
        earlier += memcmp(framebuffer->uses[i].size, size, sizeof use.size) == 0;
    }
    if (framebuffer->use_count < FIPS_MOST_FRAMEBUFFER_USES)
        framebuffer->uses[framebuffer->use_count++] = use;
    return earlier;
}

/* Contexts number their framebuffers apart, but may well draw to one window. */
static uint32_t find_pass(const struct fips_gl_state *state, struct fips_new_name name,
                          const uint32_t size[2])
{
    char detail[32] = "";
    if (size[0])
        snprintf(detail, sizeof detail, "%" PRIu32 "x%" PRIu32, size[0], size[1]);
    name.kind = FIPS_NAME_PASS;
    name.detail = detail;
    uint32_t pass =
        fips_name_find(state->recorder, &name, name.number ? state->scope.context_number : 0);
    return pass ? pass : FIPS_MERGED_PASSES;
}

uint32_t fips_pass_select(struct fips_gl_state *state)
{
    struct fips_scope *scope = &state->scope;
    GLuint name = scope->draw_framebuffer;
    struct fips_framebuffer *framebuffer = fips_framebuffer_for(state, name);
    if (!framebuffer)
        return FIPS_MERGED_PASSES;
    if ((scope->pass = fips_framebuffer_known_pass(state, framebuffer)))
        return scope->pass;

    framebuffer->generation = state->group->render_target_generation;
    uint32_t size[2] = {name ? 0 : scope->window_size[0], name ? 0 : scope->window_size[1]};
    measure(state, framebuffer, size);
    uint32_t uses = name ? count_earlier_uses(state, framebuffer, size) : 0;
    return scope->pass = framebuffer->pass = find_pass(
               state,
               (struct fips_new_name){
                   .number = name, .hash = uses * FIPS_PASS_KINDS, .label = framebuffer->label},
               size);
}

uint32_t fips_pass_of_dispatch(struct fips_gl_state *state, uint32_t shader)
{
    uint32_t pass = (uint32_t)fips_map_get(&state->scope.dispatch_passes, shader);
    if (pass)
        return pass;
    const struct fips_catalog *catalog = state->slicer.catalog;
    char label[FIPS_MAX_LABEL_BYTES + 1];
    fips_recorder_lock(state->recorder);
    snprintf(label, sizeof label, "%s", fips_catalog_string(catalog, catalog->names[shader].label));
    fips_recorder_unlock(state->recorder);
    pass = find_pass(state,
                     (struct fips_new_name){.number = fips_shader_number(state->recorder, shader),
                                            .hash = FIPS_PASS_DISPATCH,
                                            .parent = shader,
                                            .label = label},
                     (uint32_t[2]){0});
    fips_map_put(&state->scope.dispatch_passes, shader, pass);
    return pass;
}

GLuint fips_pass_begin_texture(struct fips_gl_state *state, enum fips_pass_kind kind, GLenum target,
                               GLuint name, GLint level)
{
    if (!name)
        name = fips_bound_object(state, fips_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target);
    /* Loading makes mipmaps for thousands of textures that no pass has written. */
    if (!name || (kind == FIPS_PASS_MIPMAPS && !fips_texture_describe(state, name).written_levels))
        return 0;
    fips_texture_written(state, name,
                         kind == FIPS_PASS_MIPMAPS ? FIPS_ALL_LEVELS : 1U << (level & 15));
    struct fips_object_facts facts;
    uint32_t size[3] = {0};
    fips_object_describe(state, GL_TEXTURE, name, &facts);
    fips_attachment_size(state, false, name, level, size);
    state->scope.texture_pass = find_pass(
        state, (struct fips_new_name){.number = name, .hash = kind, .label = facts.label}, size);
    return name;
}
