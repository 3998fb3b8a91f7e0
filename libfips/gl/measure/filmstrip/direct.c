#include "gl/measure/filmstrip/direct.h"

#include <string.h>

#include "base/util.h"
#include "runtime/messages.h"

enum {
    MAX_SIDE = 16384
};

/* Put in the first pixel before a read, to tell afterwards whether the driver wrote anything. */
static const uint8_t unwritten[4] = {0x13, 0xe9, 0x5b, 0x07};

static void reset_pixel_transfer(struct fips_kit *kit)
{
    static const GLenum colours[][2] = {{GL_RED_SCALE, GL_RED_BIAS},
                                        {GL_GREEN_SCALE, GL_GREEN_BIAS},
                                        {GL_BLUE_SCALE, GL_BLUE_BIAS},
                                        {GL_ALPHA_SCALE, GL_ALPHA_BIAS},
                                        {GL_DEPTH_SCALE, GL_DEPTH_BIAS}};
    static const GLenum imaging[] = {GL_COLOR_TABLE,
                                     GL_POST_CONVOLUTION_COLOR_TABLE,
                                     GL_POST_COLOR_MATRIX_COLOR_TABLE,
                                     GL_CONVOLUTION_2D,
                                     GL_SEPARABLE_2D,
                                     GL_HISTOGRAM,
                                     GL_MINMAX};
    fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, GL_MAP_COLOR, 0);
    fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, GL_MAP_STENCIL, 0);
    fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, GL_INDEX_SHIFT, 0);
    fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, GL_INDEX_OFFSET, 0);
    for (size_t i = 0; i < FIPS_COUNT(colours); i++) {
        fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, colours[i][0], 1);
        fips_kit_set(kit, FIPS_SET_PIXEL_TRANSFER, colours[i][1], 0);
    }
    if (fips_kit_has(kit, 0, 0, "ARB_imaging"))
        for (size_t i = 0; i < FIPS_COUNT(imaging); i++)
            fips_kit_switch(kit, imaging[i], false);
}

/* Scissor, rasteriser discard, conditional rendering and queries do not touch glReadPixels. */
static void reset_pixel_path(struct fips_kit *kit, GLenum format)
{
    fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_ALIGNMENT, format == GL_STENCIL_INDEX ? 1 : 4);
    if (!kit->driver->is_es)
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_SWAP_BYTES, 0);
    if (fips_kit_has(kit, 10, 30, "NV_pack_subimage")) {
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_ROW_LENGTH, 0);
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_SKIP_ROWS, 0);
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_SKIP_PIXELS, 0);
    }
    if (fips_kit_has(kit, 0, 0, "MESA_pack_invert"))
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_INVERT_MESA, 0);
    if (fips_kit_has(kit, 0, 0, "ANGLE_pack_reverse_row_order"))
        fips_kit_set(kit, FIPS_SET_PIXEL_STORE, GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0);
    /* Drivers disagree on whether it makes glReadPixels decode. */
    if (fips_kit_has(kit, 30, 0, NULL))
        fips_kit_switch(kit, GL_FRAMEBUFFER_SRGB, false);
    if (kit->driver->is_compatibility)
        reset_pixel_transfer(kit);
}

static GLint attachment_parameter(const struct fips_kit *kit, GLenum attachment, GLenum name)
{
    GLint value = 0;
    kit->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

/* Of the bound framebuffer: whether reading that colour buffer is a valid call. */
static bool is_readable(const struct fips_kit *kit, GLuint framebuffer, GLenum buffer)
{
    bool is_es = kit->driver->is_es;
    if (kit->CheckFramebufferStatus &&
        kit->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    if (!framebuffer)
        return !is_es || fips_kit_integer(kit, GL_RED_BITS) <= 10;
    if (buffer == GL_NONE || fips_kit_integer(kit, GL_SAMPLE_BUFFERS) ||
        attachment_parameter(kit, buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return false;
    if (!fips_kit_has(kit, 30, 30, NULL))
        return is_es ? fips_kit_integer(kit, GL_RED_BITS) <= 8
                     : !fips_kit_has(kit, 0, 0, "EXT_texture_integer") ||
                           !fips_kit_integer(kit, GL_RGBA_INTEGER_MODE_EXT);
    GLint type = attachment_parameter(kit, buffer, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    return type == GL_UNSIGNED_NORMALIZED || (type == GL_FLOAT && !is_es);
}

static GLenum choose_buffer(const struct fips_kit *kit, GLuint framebuffer, bool at_swap)
{
    if (framebuffer)
        return kit->ReadBuffer ? (GLenum)fips_kit_integer(kit, kit->driver->is_es ? GL_DRAW_BUFFER0
                                                                                  : GL_DRAW_BUFFER)
                               : GL_COLOR_ATTACHMENT0;
    if (kit->driver->is_es)
        return GL_BACK;
    GLint drawn = fips_kit_integer(kit, GL_DRAW_BUFFER);
    bool in_front = !at_swap && (drawn == GL_FRONT || drawn == GL_FRONT_LEFT);
    return in_front || !fips_kit_integer(kit, GL_DOUBLEBUFFER) ? GL_FRONT : GL_BACK;
}

bool fips_direct_read_buffer(struct fips_kit *kit, struct fips_box box, GLenum format, GLenum type,
                             void *pixels)
{
    size_t changes = kit->change_count;
    const char *extension =
        kit->driver->is_es ? "NV_pixel_buffer_object" : "ARB_pixel_buffer_object";
    if (fips_kit_has(kit, 21, 30, extension) &&
        !fips_kit_set(kit, FIPS_SET_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0))
        return false;
    reset_pixel_path(kit, format);
    kit->ReadPixels((GLint)box.x, (GLint)box.y, (GLsizei)box.width, (GLsizei)box.height, format,
                    type, pixels);
    fips_kit_undo(kit, changes);
    return true;
}

static bool read_pixels(struct fips_kit *kit, GLuint framebuffer, bool at_swap,
                        struct fips_size size, uint8_t *rgba)
{
    size_t changes = kit->change_count;
    if (kit->BindFramebuffer)
        fips_kit_set(kit, FIPS_SET_FRAMEBUFFER, GL_FRAMEBUFFER_BINDING, framebuffer);
    if (kit->has_read_framebuffer)
        fips_kit_set(kit, FIPS_SET_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, framebuffer);
    GLenum buffer = choose_buffer(kit, framebuffer, at_swap);
    bool is_read =
        is_readable(kit, framebuffer, buffer) &&
        (!kit->ReadBuffer || fips_kit_set(kit, FIPS_SET_READ_BUFFER, GL_READ_BUFFER, buffer)) &&
        fips_direct_read_buffer(kit, fips_box_of(size), GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    fips_kit_undo(kit, changes);
    return is_read;
}

/* Even a context that is too old for the rest of the kit can read pixels. */
static bool read_context(struct fips_kit *kit, const struct fips_driver *driver, bool at_swap,
                         struct fips_size size, uint8_t *rgba)
{
    fips_kit_load(kit, driver);
    if (!kit->ReadPixels || !kit->PixelStorei || !driver->IsEnabled ||
        (driver->is_compatibility && !kit->PixelTransferf))
        return false;
    fips_kit_begin(kit);
    bool is_read = read_pixels(kit, at_swap ? 0 : kit->draw_framebuffer, at_swap, size, rgba);
    fips_kit_undo(kit, 0);
    return is_read;
}

/* A driver may refuse even a valid read, as Mesa 25 does of a multisampled pbuffer. That shows
 * without glGetError, which is then needed only to keep the error from the program. */
static bool was_refused(struct fips_gl_state *state, const struct fips_kit *kit,
                        const uint8_t *rgba)
{
    if (memcmp(rgba, unwritten, sizeof unwritten) != 0 || !kit->GetError)
        return false;
    GLenum error = kit->GetError();
    if (error != GL_INVALID_OPERATION && !state->held_error)
        state->held_error = error;
    return error != GL_NO_ERROR;
}

struct fips_thumbnail *fips_direct_read(struct fips_gl_state *state, bool at_swap,
                                        struct fips_size size, bool *refused)
{
    struct fips_kit kit = {0};
    struct fips_thumbnail *thumbnail = NULL;
    size_t bytes = (size_t)size.width * size.height * 4;
    bool fits = size.width && size.height && size.width <= MAX_SIDE && size.height <= MAX_SIDE;
    uint8_t *rgba = fits ? fips_pages_create(bytes) : NULL;
    if (rgba)
        memcpy(rgba, unwritten, sizeof unwritten);
    if (!rgba || !read_context(&kit, &state->driver, at_swap, size, rgba)) {
        fips_recorder_miss_thumbnail(
            state->recorder, at_swap ? "the window's pixels cannot be read"
                                     : "the program never swaps, and the framebuffer that it "
                                       "draws to cannot be read");
    } else if (was_refused(state, &kit, rgba)) {
        *refused = true;
        FIPS_WARN_ONCE("the driver refuses to read a context's pixels, so its thumbnails end here");
    } else {
        thumbnail = fips_thumbnail_create(
            fips_thumbnail_size(size, (uint32_t)state->settings->filmstrip_scale), rgba, size);
    }
    fips_pages_destroy(rgba, bytes);
    return thumbnail;
}

struct fips_thumbnail *fips_direct_read_target(struct fips_gl_state *state, bool *refused)
{
    GLint viewport[4] = {0};
    state->driver.GetIntegerv(GL_VIEWPORT, viewport);
    return fips_direct_read(state, false,
                            (struct fips_size){(uint32_t)viewport[0] + (uint32_t)viewport[2],
                                               (uint32_t)viewport[1] + (uint32_t)viewport[3]},
                            refused);
}
