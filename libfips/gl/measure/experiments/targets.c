#include "gl/measure/experiments/targets.h"

#include <stdlib.h>

#include "gl/measure/filmstrip/direct.h"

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

/* GL tells an attachment's sizes and type, but not its format. Three channels become four, as they
 * do in most drivers. */
static GLenum colour_format(const struct fips_kit *kit, GLenum attachment)
{
    static const struct {
        GLint type, bits;
        GLenum by_channels[3]; /* one, two, four */
    } formats[] = {
        {GL_UNSIGNED_NORMALIZED, 5, {GL_RGB565, GL_RGB565, GL_RGB565}},
        {GL_UNSIGNED_NORMALIZED, 8, {GL_R8, GL_RG8, GL_RGBA8}},
        {GL_UNSIGNED_NORMALIZED, 10, {GL_RGB10_A2, GL_RGB10_A2, GL_RGB10_A2}},
        {GL_UNSIGNED_NORMALIZED, 16, {GL_R16, GL_RG16, GL_RGBA16}},
        {GL_FLOAT, 11, {GL_R11F_G11F_B10F, GL_R11F_G11F_B10F, GL_R11F_G11F_B10F}},
        {GL_FLOAT, 16, {GL_R16F, GL_RG16F, GL_RGBA16F}},
        {GL_FLOAT, 32, {GL_R32F, GL_RG32F, GL_RGBA32F}},
        {GL_INT, 8, {GL_R8I, GL_RG8I, GL_RGBA8I}},
        {GL_INT, 16, {GL_R16I, GL_RG16I, GL_RGBA16I}},
        {GL_INT, 32, {GL_R32I, GL_RG32I, GL_RGBA32I}},
        {GL_UNSIGNED_INT, 8, {GL_R8UI, GL_RG8UI, GL_RGBA8UI}},
        {GL_UNSIGNED_INT, 16, {GL_R16UI, GL_RG16UI, GL_RGBA16UI}},
        {GL_UNSIGNED_INT, 32, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}},
    };
    if (parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB)
        return GL_SRGB8_ALPHA8;
    GLint type = parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
          bits = parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    int channels = (parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) > 0) +
                   (parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE) > 0);
    for (size_t i = 0; i < FIPS_COUNT(formats); i++)
        if (formats[i].type == type && formats[i].bits == bits)
            return formats[i].by_channels[channels];
    return bits > 8 ? GL_RGBA16F : GL_RGBA8;
}

bool fips_format_is_float(GLenum format)
{
    return format == GL_R11F_G11F_B10F || format == GL_RGBA16F || format == GL_RGBA32F ||
           (format >= GL_R16F && format <= GL_RG32F);
}

static bool describe_colours(const struct fips_kit *kit, struct fips_draw_target *target)
{
    GLint count = kit->draw_framebuffer ? fips_kit_integer(kit, GL_MAX_DRAW_BUFFERS) : 1;
    for (GLint i = 0; i < FIPS_MIN(count, FIPS_MAX_DRAW_BUFFERS); i++) {
        GLenum attachment = (GLenum)fips_kit_integer(kit, GL_DRAW_BUFFER0 + (GLenum)i);
        if (attachment && !kit->draw_framebuffer && !kit->state->driver.is_es)
            attachment = fips_kit_integer(kit, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
        if (!attachment || !is_attached(kit, attachment))
            continue;
        if (is_layered(kit, attachment))
            return false;
        if (kit->draw_framebuffer && !target->first_colour)
            target->first_colour =
                (GLuint)parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
        target->colours[i] = colour_format(kit, attachment);
        if (parameter(kit, attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE))
            target->alphas |= 1U << i;
    }
    return true;
}

/* A blit needs the very same format at both ends. */
static bool describe_planes(const struct fips_kit *kit, struct fips_draw_target *target)
{
    GLenum depth = kit->draw_framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH,
           stencil = kit->draw_framebuffer ? GL_STENCIL_ATTACHMENT : GL_STENCIL;
    bool has_depth = is_attached(kit, depth), has_stencil = is_attached(kit, stencil);
    target->planes =
        (has_depth ? GL_DEPTH_BUFFER_BIT : 0U) | (has_stencil ? GL_STENCIL_BUFFER_BIT : 0U);
    if (!target->planes)
        return true;
    GLenum either = has_depth ? depth : stencil;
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
    kit->state->driver.GetIntegerv(GL_VIEWPORT, viewport);
    return (struct fips_size){(uint32_t)viewport[0] + (uint32_t)viewport[2],
                              (uint32_t)viewport[1] + (uint32_t)viewport[3]};
}

bool fips_target_describe(struct fips_kit *kit, uint32_t pass, struct fips_size window,
                          struct fips_draw_target *target)
{
    *target = (struct fips_draw_target){.pass = pass, .size = find_size(kit, pass, window)};
    if (kit->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    target->samples = fips_kit_integer(kit, GL_SAMPLES);
    return describe_colours(kit, target) && describe_planes(kit, target) && target->size.width &&
           target->size.height && target->size.width <= MAX_SIDE && target->size.height <= MAX_SIDE;
}

static GLuint add_storage(const struct fips_kit *kit, const struct fips_draw_target *target,
                          GLenum format, GLenum attachment)
{
    GLuint name = 0;
    kit->GenRenderbuffers(1, &name);
    kit->BindRenderbuffer(GL_RENDERBUFFER, name);
    kit->RenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format,
                                        (GLsizei)target->size.width, (GLsizei)target->size.height);
    kit->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
    return name;
}

static void let_all_through(struct fips_kit *kit)
{
    fips_kit_switch(kit, GL_SCISSOR_TEST, false);
    fips_kit_switch(kit, GL_RASTERIZER_DISCARD, false);
}

static void fill_with_white(struct fips_kit *kit, const struct fips_draw_target *target)
{
    size_t switched = kit->switched_count;
    let_all_through(kit);
    for (GLint i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++)
        if (target->colours[i])
            kit->ClearBufferfv(GL_COLOR, i, (GLfloat[]){1, 1, 1, 1});
    fips_kit_unswitch(kit, switched);
}

GLuint fips_target_create(struct fips_kit *kit, const struct fips_draw_target *target)
{
    GLuint bound = (GLuint)fips_kit_integer(kit, GL_RENDERBUFFER_BINDING), framebuffer = 0;
    /* Another context has deleted it, so it could not be bound again. */
    if (bound && !kit->IsRenderbuffer(bound))
        return 0;
    kit->GenFramebuffers(1, &framebuffer);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    GLuint storage[FIPS_MAX_DRAW_BUFFERS + 1];
    GLenum buffers[FIPS_MAX_DRAW_BUFFERS] = {GL_NONE};
    GLsizei count = 0, buffer_count = 1;
    for (GLsizei i = 0; i < FIPS_MAX_DRAW_BUFFERS; i++) {
        if (!target->colours[i])
            continue;
        buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        buffer_count = i + 1;
        storage[count++] = add_storage(kit, target, target->colours[i], buffers[i]);
    }
    if (target->planes)
        storage[count++] =
            add_storage(kit, target, target->depth_stencil,
                        target->planes == GL_DEPTH_BUFFER_BIT     ? GL_DEPTH_ATTACHMENT
                        : target->planes == GL_STENCIL_BUFFER_BIT ? GL_STENCIL_ATTACHMENT
                                                                  : GL_DEPTH_STENCIL_ATTACHMENT);
    kit->DrawBuffers(buffer_count, buffers);
    kit->BindRenderbuffer(GL_RENDERBUFFER, bound);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    kit->ReadBuffer(buffers[0]);

    /* A framebuffer that is not bound keeps its deleted attachments, while their names are free. */
    kit->BindFramebuffer(GL_FRAMEBUFFER, kit->draw_framebuffer);
    kit->DeleteRenderbuffers(count, storage);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (kit->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        kit->DeleteFramebuffers(1, &framebuffer);
        return 0;
    }
    fill_with_white(kit, target);
    return framebuffer;
}

GLbitfield fips_target_tested_planes(const struct fips_kit *kit,
                                     const struct fips_draw_target *target)
{
    const struct fips_driver *driver = &kit->state->driver;
    return target->planes & ((driver->IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0U) |
                             (driver->IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0U));
}

static void blit(struct fips_kit *kit, GLuint source, struct fips_size size, GLbitfield planes)
{
    size_t switched = kit->switched_count;
    GLint width = (GLint)size.width, height = (GLint)size.height;
    let_all_through(kit);
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    kit->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, planes, GL_NEAREST);
    fips_kit_unswitch(kit, switched);
}

bool fips_target_copy_planes(struct fips_kit *kit, const struct fips_draw_target *target)
{
    /* GLES has no blit into a multisampled framebuffer. */
    if (target->samples && kit->state->driver.is_es)
        return false;
    blit(kit, kit->draw_framebuffer, target->size, target->planes);
    return !fips_kit_failed(kit);
}

void fips_target_copy_colours(struct fips_kit *kit, const struct fips_draw_target *target)
{
    blit(kit, kit->draw_framebuffer, target->size, GL_COLOR_BUFFER_BIT);
    fips_kit_failed(kit);
}

bool fips_target_read(struct fips_kit *kit, GLuint framebuffer,
                      const struct fips_draw_target *target, unsigned index, GLenum type,
                      void *rgba)
{
    GLuint resolved = 0;
    if (!target->colours[index])
        return false;
    if (framebuffer != kit->draw_framebuffer) {
        kit->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        kit->ReadBuffer(GL_COLOR_ATTACHMENT0 + index);
    }
    if (framebuffer && (target->samples || index)) {
        resolved = fips_target_create(
            kit,
            &(struct fips_draw_target){.size = target->size, .colours = {target->colours[index]}});
        if (!resolved)
            return false;
        blit(kit, framebuffer, target->size, GL_COLOR_BUFFER_BIT);
    }
    kit->BindFramebuffer(GL_FRAMEBUFFER, resolved ? resolved : framebuffer);
    bool is_read = fips_direct_read_pixels(kit->state, target->size, type, rgba);
    if (resolved)
        kit->DeleteFramebuffers(1, &resolved);
    return !fips_kit_failed(kit) && is_read;
}
