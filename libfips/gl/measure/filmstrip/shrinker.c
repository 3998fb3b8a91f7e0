#include "gl/measure/filmstrip/shrinker.h"

#include "base/clock.h"
#include "base/util.h"

static const uint64_t patience_ns = 60 * FIPS_SECOND;

bool fips_shrinker_init(struct fips_shrinker *shrinker, const struct fips_gl_state *program)
{
    struct fips_driver *driver = &shrinker->driver;
    shrinker->program = program;
    return fips_driver_init(driver, program->driver.system,
                            (fips_function)program->driver.get_current_context) &&
           driver->has_fences && fips_kit_load(&shrinker->kit, driver);
}

static GLint window_parameter(const struct fips_shrinker *shrinker, GLenum name)
{
    const struct fips_driver *driver = &shrinker->driver;
    GLenum buffer = driver->is_es                                  ? GL_BACK
                    : fips_driver_integer(driver, GL_DOUBLEBUFFER) ? GL_BACK_LEFT
                                                                   : GL_FRONT_LEFT;
    GLint value = 0;
    shrinker->kit.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, buffer, name, &value);
    return value;
}

/* A multisampled window can only be copied to its own format. GL_NONE if we know of none such. */
static GLenum matching_format(const struct fips_shrinker *shrinker, bool is_srgb)
{
    GLint green = window_parameter(shrinker, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE);
    GLint alpha = window_parameter(shrinker, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    if (green == 8 && alpha == 8)
        return is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    if (green == 8 && !is_srgb)
        return GL_RGB8;
    if (green == 6 && shrinker->driver.is_es)
        return GL_RGB565;
    return green == 10 && alpha == 2 ? GL_RGB10_A2 : GL_NONE;
}

/* Copies the read framebuffer to a stage, which then takes its place. */
static void copy_to_stage(struct fips_shrinker *shrinker, struct fips_shrinker_stage *stage,
                          struct fips_size from, struct fips_size to, GLenum format)
{
    if (!stage->framebuffer) {
        shrinker->kit.GenFramebuffers(1, &stage->framebuffer);
        shrinker->kit.GenRenderbuffers(1, &stage->renderbuffer);
    }
    shrinker->kit.BindFramebuffer(GL_DRAW_FRAMEBUFFER, stage->framebuffer);
    if (stage->format != format || !fips_size_equal(stage->size, to)) {
        stage->format = format;
        stage->size = to;
        shrinker->kit.BindRenderbuffer(GL_RENDERBUFFER, stage->renderbuffer);
        shrinker->kit.RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, format, (GLsizei)to.width,
                                                     (GLsizei)to.height);
        shrinker->kit.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_RENDERBUFFER, stage->renderbuffer);
    }
    shrinker->kit.BlitFramebuffer(0, 0, (GLint)from.width, (GLint)from.height, 0, 0,
                                  (GLint)to.width, (GLint)to.height, GL_COLOR_BUFFER_BIT,
                                  fips_size_equal(from, to) ? GL_NEAREST : GL_LINEAR);
    shrinker->kit.BindFramebuffer(GL_READ_FRAMEBUFFER, stage->framebuffer);
}

/* Leaves the result as the read framebuffer. A blit looks at four pixels for each that it makes, so
 * the picture is halved again and again, and every pixel counts. */
static bool shrink(struct fips_shrinker *shrinker, struct fips_size from, struct fips_size to)
{
    const struct fips_driver *driver = &shrinker->driver;
    struct fips_shrinker_stage *stage = shrinker->stages;
    shrinker->kit.BindFramebuffer(GL_FRAMEBUFFER, 0);
    if (FIPS_MAX(from.width, from.height) >
            (uint32_t)fips_driver_integer(driver, GL_MAX_RENDERBUFFER_SIZE) ||
        window_parameter(shrinker, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return false;
    /* GLES always decodes what it blits from, so the stages must encode it again. */
    bool is_srgb = driver->is_es &&
                   window_parameter(shrinker, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    if (fips_driver_integer(driver, GL_SAMPLE_BUFFERS)) {
        GLenum format = matching_format(shrinker, is_srgb);
        if (format == GL_NONE)
            return false;
        copy_to_stage(shrinker, stage++, from, from, format);
    }
    int halvings = 0;
    while (halvings < FIPS_SHRINKER_STAGES - 2 &&
           (to.width << (halvings + 1) < from.width || to.height << (halvings + 1) < from.height))
        halvings++;
    for (; halvings >= 0; halvings--) {
        struct fips_size next = {FIPS_MIN(to.width << halvings, from.width),
                                 FIPS_MIN(to.height << halvings, from.height)};
        copy_to_stage(shrinker, stage++, from, next, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
        from = next;
    }
    return true;
}

static GLsizeiptr slot_bytes(const struct fips_shrinker_slot *slot)
{
    return (GLsizeiptr)slot->size.width * (GLsizeiptr)slot->size.height * 4;
}

/* False if it is not ready. One that is waited for in vain is given up. */
static bool collect_oldest(struct fips_shrinker *shrinker, bool wait)
{
    struct fips_shrinker_slot *slot = &shrinker->slots[shrinker->collected % FIPS_SHRINKER_SLOTS];
    GLenum status = shrinker->driver.ClientWaitSync(slot->fence, 0, wait ? patience_ns : 0);
    if (status == GL_TIMEOUT_EXPIRED && !wait)
        return false;
    shrinker->driver.DeleteSync(slot->fence);
    shrinker->collected++;
    if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED)
        return true;
    shrinker->driver.BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
    const uint8_t *rgba =
        shrinker->kit.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, slot_bytes(slot), GL_MAP_READ_BIT);
    if (rgba) {
        fips_recorder_add_thumbnail(shrinker->program->recorder,
                                    fips_thumbnail_create(slot->size, rgba, slot->size),
                                    slot->frame);
        shrinker->kit.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    }
    return true;
}

void fips_shrinker_collect(struct fips_shrinker *shrinker, bool wait)
{
    while (fips_shrinker_is_busy(shrinker) && collect_oldest(shrinker, wait))
        continue;
}

bool fips_shrinker_start(struct fips_shrinker *shrinker, struct fips_size window, uint64_t frame)
{
    if (shrinker->started - shrinker->collected == FIPS_SHRINKER_SLOTS)
        collect_oldest(shrinker, true);
    struct fips_shrinker_slot *slot = &shrinker->slots[shrinker->started % FIPS_SHRINKER_SLOTS];
    slot->frame = frame;
    slot->size =
        fips_thumbnail_size(window, (uint32_t)shrinker->program->settings->filmstrip_scale);
    if (!shrink(shrinker, window, slot->size))
        return false;
    if (!slot->buffer)
        shrinker->kit.GenBuffers(1, &slot->buffer);
    shrinker->driver.BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
    shrinker->kit.BufferData(GL_PIXEL_PACK_BUFFER, slot_bytes(slot), NULL, GL_STREAM_READ);
    shrinker->kit.ReadPixels(0, 0, (GLsizei)slot->size.width, (GLsizei)slot->size.height, GL_RGBA,
                             GL_UNSIGNED_BYTE, NULL);
    slot->fence = shrinker->driver.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    shrinker->driver.Flush();
    shrinker->started += slot->fence != NULL;
    return slot->fence != NULL;
}
