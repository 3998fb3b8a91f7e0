#include "gl/measure/filmstrip/direct.h"

#include <string.h>

#include "base/util.h"
#include "runtime/messages.h"

enum {
    MAX_SIDE = 16384,
    MAX_CHANGES = 32
};

/* Put in the first pixel before a read, to tell afterwards whether the driver wrote anything. */
static const uint8_t unwritten[4] = {0x13, 0xe9, 0x5b, 0x07};

#define FUNCTIONS(X)                                                                               \
    X(Enable)                                                                                      \
    X(Disable) X(GetError) X(GetFloatv) X(PixelStorei) X(PixelTransferf) X(ReadBuffer) X(ReadPixels)
#define FRAMEBUFFER_FUNCTIONS(X)                                                                   \
    X(BindFramebuffer) X(CheckFramebufferStatus) X(GetFramebufferAttachmentParameteriv)

/* A piece of GL state, by the function that sets it: glEnable, glPixelStore or glPixelTransfer. */
struct setting {
    enum setter {
        SWITCH,
        STORE,
        TRANSFER
    } setter;
    GLenum name;
    double value;
};

struct reader {
    const struct fips_driver *driver;
#define X(name) gl##name##_function name;
    FUNCTIONS(X)
    FRAMEBUFFER_FUNCTIONS(X)
#undef X
    GLenum format, type; /* of what it reads */
    bool has_framebuffers, has_read_framebuffer, has_read_buffer;
    struct setting undo[MAX_CHANGES];
    size_t undo_count;
};

/* Whether the context has a feature: since a version of GL or of GLES, 0 for none, or else by an
 * extension. */
static bool has(const struct reader *reader, int gl, int es, const char *extension)
{
    int since = reader->driver->is_es ? es : gl;
    return (since && reader->driver->version >= since) ||
           (extension && fips_driver_has_extension(reader->driver, extension));
}

static bool reader_init(struct reader *reader, const struct fips_driver *driver)
{
    *reader = (struct reader){.driver = driver, .format = GL_RGBA, .type = GL_UNSIGNED_BYTE};
    bool is_core = has(reader, 30, 20, "ARB_framebuffer_object");
    reader->has_framebuffers =
        is_core ||
        has(reader, 0, 0, driver->is_es ? "OES_framebuffer_object" : "EXT_framebuffer_object");
    reader->has_read_framebuffer =
        (is_core && !driver->is_es) || has(reader, 30, 30, "EXT_framebuffer_blit") ||
        has(reader, 0, 0, "ANGLE_framebuffer_blit") || has(reader, 0, 0, "NV_framebuffer_blit");
    reader->has_read_buffer = has(reader, 10, 30, NULL);
#define X(name) reader->name = (gl##name##_function)fips_driver_function(driver, "gl" #name);
    FUNCTIONS(X)
#undef X
#define X(name)                                                                                    \
    reader->name =                                                                                 \
        (gl##name##_function)fips_driver_function(driver, is_core         ? "gl" #name             \
                                                          : driver->is_es ? "gl" #name "OES"       \
                                                                          : "gl" #name "EXT");
    FRAMEBUFFER_FUNCTIONS(X)
#undef X
    return reader->ReadPixels && reader->PixelStorei && driver->IsEnabled &&
           (!reader->has_read_buffer || reader->ReadBuffer) &&
           (!driver->is_compatibility || reader->PixelTransferf) &&
           (!reader->has_framebuffers || reader->CheckFramebufferStatus);
}

static GLint integer(const struct reader *reader, GLenum name)
{
    return fips_driver_integer(reader->driver, name);
}

static void apply(const struct reader *reader, struct setting setting)
{
    if (setting.setter == SWITCH)
        (setting.value ? reader->Enable : reader->Disable)(setting.name);
    else if (setting.setter == STORE)
        reader->PixelStorei(setting.name, (GLint)setting.value);
    else
        reader->PixelTransferf(setting.name, (GLfloat)setting.value);
}

/* Keeps the program's value in `undo`, if it differs. */
static void change(struct reader *reader, enum setter setter, GLenum name, double value)
{
    GLfloat real = (GLfloat)value;
    if (setter == TRANSFER)
        reader->GetFloatv(name, &real);
    double before = setter == SWITCH  ? reader->driver->IsEnabled(name)
                    : setter == STORE ? integer(reader, name)
                                      : (double)real;
    if (before == value)
        return;
    reader->undo[reader->undo_count++] = (struct setting){setter, name, before};
    apply(reader, (struct setting){setter, name, value});
}

static void reset_pixel_transfer(struct reader *reader)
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
    change(reader, TRANSFER, GL_MAP_COLOR, 0);
    change(reader, TRANSFER, GL_MAP_STENCIL, 0);
    change(reader, TRANSFER, GL_INDEX_SHIFT, 0);
    change(reader, TRANSFER, GL_INDEX_OFFSET, 0);
    for (size_t i = 0; i < FIPS_COUNT(colours); i++) {
        change(reader, TRANSFER, colours[i][0], 1);
        change(reader, TRANSFER, colours[i][1], 0);
    }
    if (has(reader, 0, 0, "ARB_imaging"))
        for (size_t i = 0; i < FIPS_COUNT(imaging); i++)
            change(reader, SWITCH, imaging[i], false);
}

/* Scissor, rasteriser discard, conditional rendering and queries do not touch glReadPixels. */
static void reset_pixel_path(struct reader *reader)
{
    change(reader, STORE, GL_PACK_ALIGNMENT, reader->format == GL_STENCIL_INDEX ? 1 : 4);
    if (!reader->driver->is_es)
        change(reader, STORE, GL_PACK_SWAP_BYTES, 0);
    if (has(reader, 10, 30, "NV_pack_subimage")) {
        change(reader, STORE, GL_PACK_ROW_LENGTH, 0);
        change(reader, STORE, GL_PACK_SKIP_ROWS, 0);
        change(reader, STORE, GL_PACK_SKIP_PIXELS, 0);
    }
    if (has(reader, 0, 0, "MESA_pack_invert"))
        change(reader, STORE, GL_PACK_INVERT_MESA, 0);
    if (has(reader, 0, 0, "ANGLE_pack_reverse_row_order"))
        change(reader, STORE, GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0);
    /* Drivers disagree on whether it makes glReadPixels decode. */
    if (has(reader, 30, 0, NULL))
        change(reader, SWITCH, GL_FRAMEBUFFER_SRGB, false);
    if (reader->driver->is_compatibility)
        reset_pixel_transfer(reader);
}

static GLint attachment_parameter(const struct reader *reader, GLenum attachment, GLenum name)
{
    GLint value = 0;
    reader->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

/* Of the bound framebuffer: whether reading that colour buffer is a valid call. */
static bool is_readable(const struct reader *reader, GLuint framebuffer, GLenum buffer)
{
    bool is_es = reader->driver->is_es;
    if (reader->has_framebuffers &&
        reader->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    if (!framebuffer)
        return !is_es || integer(reader, GL_RED_BITS) <= 10;
    if (buffer == GL_NONE || integer(reader, GL_SAMPLE_BUFFERS) ||
        attachment_parameter(reader, buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return false;
    if (!has(reader, 30, 30, NULL))
        return is_es ? integer(reader, GL_RED_BITS) <= 8
                     : !has(reader, 0, 0, "EXT_texture_integer") ||
                           !integer(reader, GL_RGBA_INTEGER_MODE_EXT);
    GLint type = attachment_parameter(reader, buffer, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    return type == GL_UNSIGNED_NORMALIZED || (type == GL_FLOAT && !is_es);
}

static GLenum choose_buffer(const struct reader *reader, GLuint framebuffer, bool at_swap)
{
    if (framebuffer)
        return reader->has_read_buffer
                   ? (GLenum)integer(reader,
                                     reader->driver->is_es ? GL_DRAW_BUFFER0 : GL_DRAW_BUFFER)
                   : GL_COLOR_ATTACHMENT0;
    if (reader->driver->is_es)
        return GL_BACK;
    GLint drawn = integer(reader, GL_DRAW_BUFFER);
    bool in_front = !at_swap && (drawn == GL_FRONT || drawn == GL_FRONT_LEFT);
    return in_front || !integer(reader, GL_DOUBLEBUFFER) ? GL_FRONT : GL_BACK;
}

static bool read_bound(struct reader *reader, GLenum buffer, struct fips_size size, uint8_t *rgba)
{
    const struct fips_driver *driver = reader->driver;
    bool has_pack_buffers =
        has(reader, 21, 30, driver->is_es ? "NV_pixel_buffer_object" : "ARB_pixel_buffer_object");
    GLuint pack = has_pack_buffers ? (GLuint)integer(reader, GL_PIXEL_PACK_BUFFER_BINDING) : 0;
    /* Another context has deleted it, so it could not be bound again. */
    if (pack && !driver->IsBuffer(pack))
        return false;
    GLenum before = reader->has_read_buffer ? (GLenum)integer(reader, GL_READ_BUFFER) : buffer;
    if (before != buffer)
        reader->ReadBuffer(buffer);
    if (pack)
        driver->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    reset_pixel_path(reader);
    reader->ReadPixels(0, 0, (GLsizei)size.width, (GLsizei)size.height, reader->format,
                       reader->type, rgba);
    if (pack)
        driver->BindBuffer(GL_PIXEL_PACK_BUFFER, pack);
    if (before != buffer)
        reader->ReadBuffer(before);
    return true;
}

static bool read_framebuffer(struct reader *reader, bool at_swap, struct fips_size size,
                             uint8_t *rgba)
{
    GLuint draw = reader->has_framebuffers ? (GLuint)integer(reader, GL_FRAMEBUFFER_BINDING) : 0;
    GLuint read =
        reader->has_read_framebuffer ? (GLuint)integer(reader, GL_READ_FRAMEBUFFER_BINDING) : draw;
    GLuint source = at_swap ? 0 : draw;
    bool rebinds = draw != source || read != source;
    /* A driver may remark on the stall. */
    if (has(reader, 43, 32, "KHR_debug"))
        change(reader, SWITCH, GL_DEBUG_OUTPUT, false);
    if (rebinds)
        reader->BindFramebuffer(GL_FRAMEBUFFER, source);
    GLenum buffer = choose_buffer(reader, source, at_swap);
    bool done = is_readable(reader, source, buffer) && read_bound(reader, buffer, size, rgba);
    if (rebinds)
        reader->BindFramebuffer(GL_FRAMEBUFFER, draw);
    if (read != draw)
        reader->BindFramebuffer(GL_READ_FRAMEBUFFER, read);
    while (reader->undo_count)
        apply(reader, reader->undo[--reader->undo_count]);
    return done;
}

bool fips_direct_read_pixels(const struct fips_gl_state *state, struct fips_size size,
                             uint8_t *rgba)
{
    struct reader reader;
    return reader_init(&reader, &state->driver) && read_framebuffer(&reader, false, size, rgba);
}

bool fips_direct_read_buffer(const struct fips_gl_state *state, struct fips_size size,
                             GLenum format, GLenum type, void *pixels)
{
    struct reader reader;
    if (!reader_init(&reader, &state->driver))
        return false;
    reader.format = format;
    reader.type = type;
    bool done = read_bound(&reader, (GLenum)integer(&reader, GL_READ_BUFFER), size, pixels);
    while (reader.undo_count)
        apply(&reader, reader.undo[--reader.undo_count]);
    return done;
}

/* A driver may refuse even a valid read, as Mesa 25 does of a multisampled pbuffer. That shows
 * without glGetError, which is then needed only to keep the error from the program. */
static bool was_refused(struct fips_gl_state *state, const struct reader *reader,
                        const uint8_t *rgba)
{
    if (memcmp(rgba, unwritten, sizeof unwritten) != 0 || !reader->GetError)
        return false;
    GLenum error = reader->GetError();
    if (error != GL_INVALID_OPERATION && !state->held_error)
        state->held_error = error;
    return error != GL_NO_ERROR;
}

struct fips_thumbnail *fips_direct_read(struct fips_gl_state *state, bool at_swap,
                                        struct fips_size size, bool *refused)
{
    struct reader reader;
    struct fips_thumbnail *thumbnail = NULL;
    size_t bytes = (size_t)size.width * size.height * 4;
    bool fits = size.width && size.height && size.width <= MAX_SIDE && size.height <= MAX_SIDE;
    uint8_t *rgba = fits ? fips_pages_create(bytes) : NULL;
    if (rgba)
        memcpy(rgba, unwritten, sizeof unwritten);
    if (!rgba || !reader_init(&reader, &state->driver) ||
        !read_framebuffer(&reader, at_swap, size, rgba)) {
        fips_recorder_miss_thumbnail(
            state->recorder, at_swap ? "the window's pixels cannot be read"
                                     : "the program never swaps, and the framebuffer that it "
                                       "draws to cannot be read");
    } else if (was_refused(state, &reader, rgba)) {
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
