#include "gl/measure/experiments/targets.h"

#include <stdlib.h>

#include "gl/measure/experiments/formats.h"

enum {
    MAX_SIDE = 16384
};

static GLint parameter(const struct fips_kit *kit, GLenum attachment, GLenum name)
{
    GLint value = 0;
    kit->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static bool is_attached(const struct fips_kit *kit, GLenum attachment)
{
    return parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static bool is_layered(const struct fips_kit *kit, GLenum attachment)
{
    return kit->has_layers &&
           parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE &&
           parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_LAYERED);
}

static void add_image(const struct fips_kit *kit, GLenum attachment,
                      const struct fips_window *window, struct fips_draw_target *target)
{
    static const GLenum names[] = {
        GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE,
        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER};
    uint64_t image = fips_hash_word(
        FIPS_HASH_START, kit->draw_framebuffer ? (uintptr_t)kit->state->group : window->draw);
    size_t count = !kit->draw_framebuffer                               ? 0
                   : parameter(kit, attachment, names[0]) == GL_TEXTURE ? FIPS_COUNT(names)
                                                                        : 2;
    for (size_t i = 0; i < count; i++)
        image = fips_hash_word(image, (GLuint)parameter(kit, attachment, names[i]));
    target->image = target->image ? target->image : image;
    target->all_images = fips_hash_word(target->all_images, image);
}

static void describe_colour(const struct fips_kit *kit, GLenum attachment, GLint index,
                            struct fips_draw_target *target)
{
    GLint bits[4];
    for (GLenum channel = 0; channel < 4; channel++) {
        bits[channel] = parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + channel);
        target->channels[index] |= (bits[channel] > 0) << channel;
    }
    /* Luminance and intensity may have no size in any of the four. */
    if (!target->channels[index]) {
        target->channels[index] = 0xf;
        bits[0] = bits[3] = -1;
    }
    target->colours[index] =
        parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB
            ? GL_SRGB8_ALPHA8
            : fips_colour_format_choose(
                  parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE), bits);
}

/* Of the program's framebuffer, which must be bound for drawing. 0 if nothing is attached there. */
static GLenum attachment_of(const struct fips_kit *kit, GLint draw_buffer)
{
    GLenum attachment = (GLenum)fips_kit_integer(kit, GL_DRAW_BUFFER0 + (GLenum)draw_buffer);
    if (attachment && !kit->draw_framebuffer && !kit->driver->is_es)
        attachment = fips_kit_integer(kit, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
    return attachment && is_attached(kit, attachment) ? attachment : 0;
}

static bool describe_colours(const struct fips_kit *kit, const struct fips_window *window,
                             struct fips_draw_target *target)
{
    GLint count = kit->draw_framebuffer ? fips_kit_integer(kit, GL_MAX_DRAW_BUFFERS) : 1;
    for (GLint i = 0; i < count; i++) {
        GLenum attachment = attachment_of(kit, i);
        if (!attachment)
            continue;
        if (i >= FIPS_MAX_DRAW_BUFFERS || is_layered(kit, attachment))
            return false;
        add_image(kit, attachment, window, target);
        describe_colour(kit, attachment, i, target);
    }
    return true;
}

/* A blit needs the very same format at both ends. */
static bool describe_planes(const struct fips_kit *kit, const struct fips_window *window,
                            struct fips_draw_target *target)
{
    GLenum depth = kit->draw_framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH,
           stencil = kit->draw_framebuffer ? GL_STENCIL_ATTACHMENT : GL_STENCIL;
    bool has_depth = is_attached(kit, depth), has_stencil = is_attached(kit, stencil);
    target->planes =
        (has_depth ? GL_DEPTH_BUFFER_BIT : 0U) | (has_stencil ? GL_STENCIL_BUFFER_BIT : 0U);
    if (!target->planes)
        return true;
    GLenum either = has_depth ? depth : stencil;
    add_image(kit, either, window, target);
    GLint bits = parameter(kit, either, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool is_float = parameter(kit, either, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    bool is_packed = has_stencil || parameter(kit, either, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    target->depth_stencil = !bits        ? GL_STENCIL_INDEX8
                            : is_packed  ? (is_float ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8)
                            : is_float   ? GL_DEPTH_COMPONENT32F
                            : bits <= 16 ? GL_DEPTH_COMPONENT16
                            : bits <= 24 ? GL_DEPTH_COMPONENT24
                                         : GL_DEPTH_COMPONENT32;
    return !is_layered(kit, either);
}

/* Where neither the window system nor the shadow of the attachments knows, the viewport has to do.
 */
static struct fips_size find_size(const struct fips_kit *kit, uint32_t pass,
                                  struct fips_size window)
{
    if (!kit->draw_framebuffer && window.width)
        return window;
    const struct fips_catalog *catalog = fips_recorder_setup(kit->state->recorder)->catalog;
    char *end;
    uint32_t width =
        (uint32_t)strtoul(fips_catalog_string(catalog, catalog->names[pass].detail), &end, 10);
    if (*end == 'x')
        return (struct fips_size){width, (uint32_t)strtoul(end + 1, NULL, 10)};
    GLint viewport[4] = {0};
    kit->driver->GetIntegerv(GL_VIEWPORT, viewport);
    return (struct fips_size){(uint32_t)viewport[0] + (uint32_t)viewport[2],
                              (uint32_t)viewport[1] + (uint32_t)viewport[3]};
}

bool fips_target_describe(struct fips_kit *kit, uint32_t pass, const struct fips_window *window,
                          struct fips_draw_target *target)
{
    *target = (struct fips_draw_target){.pass = pass, .size = find_size(kit, pass, window->size)};
    return fips_target_describe_bound(kit, window, target);
}

bool fips_target_describe_bound(struct fips_kit *kit, const struct fips_window *window,
                                struct fips_draw_target *target)
{
    target->region = fips_box_of(target->size);
    if (kit->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    target->samples = fips_kit_integer(kit, GL_SAMPLES);
    return describe_colours(kit, window, target) && describe_planes(kit, window, target) &&
           target->size.width && target->size.height && target->size.width <= MAX_SIDE &&
           target->size.height <= MAX_SIDE;
}

static GLuint add_storage(const struct fips_kit *kit, const struct fips_draw_target *target,
                          GLenum format, GLenum attachment)
{
    GLuint name = 0;
    kit->GenRenderbuffers(1, &name);
    kit->BindRenderbuffer(GL_RENDERBUFFER, name);
    kit->RenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format,
                                        (GLsizei)(target->region.x + target->region.width),
                                        (GLsizei)(target->region.y + target->region.height));
    kit->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
    return name;
}

static void let_all_through(struct fips_kit *kit)
{
    fips_kit_switch(kit, GL_SCISSOR_TEST, false);
    fips_kit_switch(kit, GL_RASTERIZER_DISCARD, false);
}

void fips_target_fill(struct fips_kit *kit, const struct fips_draw_target *target, GLfloat grey)
{
    size_t changes = kit->change_count;
    let_all_through(kit);
    for (GLint i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++) {
        if (!target->colours[i])
            continue;
        GLint type = fips_colour_format(target->colours[i])->component_type;
        if (type == GL_INT)
            kit->ClearBufferiv(GL_COLOR, i, (GLint[4]){0});
        else if (type == GL_UNSIGNED_INT)
            kit->ClearBufferuiv(GL_COLOR, i, (GLuint[4]){0});
        else
            kit->ClearBufferfv(GL_COLOR, i, (GLfloat[]){grey, grey, grey, grey});
    }
    fips_kit_undo(kit, changes);
}

/* Draws to those colour buffers whose bit is set. */
static void set_draw_buffers(const struct fips_kit *kit, const struct fips_draw_target *target,
                             unsigned wanted)
{
    GLenum buffers[FIPS_MAX_DRAW_BUFFERS] = {GL_NONE};
    GLsizei count = 1;
    for (GLsizei i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++) {
        if (target->colours[i] && wanted >> i & 1) {
            buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
            count = i + 1;
        }
    }
    kit->DrawBuffers(count, buffers);
}

GLuint fips_target_create(struct fips_kit *kit, const struct fips_draw_target *target)
{
    size_t changes = kit->change_count;
    GLuint framebuffer = 0;
    if (!fips_kit_save(kit, FIPS_SET_RENDERBUFFER, GL_RENDERBUFFER_BINDING))
        return 0;
    kit->GenFramebuffers(1, &framebuffer);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    GLuint storage[FIPS_MAX_DRAW_BUFFERS + 1];
    GLsizei count = 0;
    for (GLenum i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++)
        if (target->colours[i])
            storage[count++] =
                add_storage(kit, target, target->colours[i], GL_COLOR_ATTACHMENT0 + i);
    if (target->planes)
        storage[count++] =
            add_storage(kit, target, target->depth_stencil,
                        target->planes == GL_DEPTH_BUFFER_BIT     ? GL_DEPTH_ATTACHMENT
                        : target->planes == GL_STENCIL_BUFFER_BIT ? GL_STENCIL_ATTACHMENT
                                                                  : GL_DEPTH_STENCIL_ATTACHMENT);
    set_draw_buffers(kit, target, ~0U);
    fips_kit_undo(kit, changes);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    kit->ReadBuffer(target->colours[0] ? GL_COLOR_ATTACHMENT0 : GL_NONE);

    /* A framebuffer that is not bound keeps its deleted attachments, while their names are free. */
    kit->BindFramebuffer(GL_FRAMEBUFFER, kit->draw_framebuffer);
    kit->DeleteRenderbuffers(count, storage);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (kit->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        kit->DeleteFramebuffers(1, &framebuffer);
        return 0;
    }
    return framebuffer;
}

GLbitfield fips_target_tested_planes(const struct fips_kit *kit,
                                     const struct fips_draw_target *target)
{
    const struct fips_driver *driver = kit->driver;
    return target->planes & ((driver->IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0U) |
                             (driver->IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0U));
}

void fips_target_blit(struct fips_kit *kit, GLuint source, struct fips_box from, struct fips_box to,
                      GLbitfield bits)
{
    size_t changes = kit->change_count;
    let_all_through(kit);
    if (!kit->driver->is_es)
        fips_kit_switch(kit, GL_FRAMEBUFFER_SRGB, false);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    kit->BlitFramebuffer((GLint)from.x, (GLint)from.y, (GLint)(from.x + from.width),
                         (GLint)(from.y + from.height), (GLint)to.x, (GLint)to.y,
                         (GLint)(to.x + to.width), (GLint)(to.y + to.height), bits, GL_NEAREST);
    fips_kit_undo(kit, changes);
}

/* GLES has no blit into a multisampled framebuffer. */
static bool can_be_copied(const struct fips_kit *kit, const struct fips_draw_target *target)
{
    return !target->samples || !kit->driver->is_es;
}

bool fips_target_copy_planes(struct fips_kit *kit, const struct fips_draw_target *target)
{
    if (!can_be_copied(kit, target))
        return false;
    fips_target_blit(kit, kit->draw_framebuffer, target->region, target->region, target->planes);
    return !fips_kit_failed(kit);
}

/* A blit goes from one read buffer to every draw buffer, so each colour needs its own. */
unsigned fips_target_copy_colours(struct fips_kit *kit, const struct fips_draw_target *target)
{
    GLuint own = (GLuint)fips_kit_integer(kit, GL_DRAW_FRAMEBUFFER_BINDING);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, kit->draw_framebuffer);
    size_t changes = kit->change_count;
    fips_kit_save(kit, FIPS_SET_READ_BUFFER, GL_READ_BUFFER);
    unsigned failures = 0;
    for (GLint i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++) {
        if (!target->colours[i])
            continue;
        kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, kit->draw_framebuffer);
        kit->ReadBuffer(attachment_of(kit, i));
        kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, own);
        set_draw_buffers(kit, target, 1U << i);
        if (can_be_copied(kit, target))
            fips_target_blit(kit, kit->draw_framebuffer, target->region, target->region,
                             GL_COLOR_BUFFER_BIT);
        if (fips_kit_failed(kit) || !can_be_copied(kit, target))
            failures |= 1U << i;
    }
    fips_kit_undo(kit, changes);
    set_draw_buffers(kit, target, ~0U);
    return failures;
}

GLuint fips_target_resolve(struct fips_kit *kit, GLuint source,
                           const struct fips_draw_target *target, enum fips_output output)
{
    struct fips_draw_target single = {.size = target->size, .region = target->region};
    if (output < FIPS_OUTPUT_DEPTH) {
        single.colours[0] = target->colours[output];
    } else {
        single.depth_stencil = target->depth_stencil;
        single.planes = target->planes;
    }
    GLuint resolved = fips_target_create(kit, &single);
    if (resolved) {
        fips_target_blit(kit, source, target->region, target->region, fips_output_bit(output));
        kit->BindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    }
    return resolved;
}

void fips_target_read_first_colour(struct fips_kit *kit)
{
    kit->BindFramebuffer(GL_FRAMEBUFFER, kit->draw_framebuffer);
    fips_kit_set(kit, FIPS_SET_READ_BUFFER, GL_READ_BUFFER, attachment_of(kit, 0));
}

GLuint fips_target_attach(const struct fips_kit *kit, GLenum target,
                          const struct fips_attachment *image, bool is_depth)
{
    GLenum point = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLuint framebuffer = 0;
    GLint layer = FIPS_MAX(image->layer, 0);
    kit->GenFramebuffers(1, &framebuffer);
    kit->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (image->is_renderbuffer)
        kit->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image->object);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE ||
             target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_CUBE_MAP)
        kit->FramebufferTexture2D(
            GL_FRAMEBUFFER, point,
            target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer : target,
            image->object, image->level);
    else
        kit->FramebufferTextureLayer(GL_FRAMEBUFFER, point, image->object, image->level, layer);
    if (is_depth) {
        kit->DrawBuffers(1, &(GLenum){GL_NONE});
        kit->ReadBuffer(GL_NONE);
    }
    return framebuffer;
}
