/* Strings and state getters. Each answers only in the versions that have it. */
#include "driver.h"

#include <stdio.h>
#include <string.h>

static const char *version_string(const struct context *context)
{
    static _Thread_local char text[64];
    const char *profile = context->api == CORE              ? " (Core Profile)"
                          : has_version(context, 32, NEVER) ? " (Compatibility Profile)"
                                                            : "";
    snprintf(text, sizeof text, "%s%d.%d%s Fake 1.0", context->api == GLES ? "OpenGL ES " : "",
             context->version / 10, context->version % 10, profile);
    return text;
}

/* There is always one. Without a timer, it is a trap for those who match by prefix. */
static const char *extension(const struct context *context)
{
    if (context->api == GLES)
        return has_timer(context) ? "GL_EXT_disjoint_timer_query" : "GL_EXT_disjoint_timer_query2";
    return has_timer(context) ? "GL_ARB_timer_query" : "GL_ARB_timer_query2";
}

/* NULL past the last. */
static const char *extension_at(const struct context *context, GLuint index)
{
    unsigned vendors = fake_settings()->vendors;
    if (index == 1 && vendors)
        return vendors & FAKE_INTEL ? "GL_INTEL_performance_query" : "GL_AMD_performance_monitor";
    return index ? NULL : extension(context);
}

static const char *string(const struct context *context, GLenum what)
{
    switch (what) {
    case GL_VENDOR:
        return "fips tests";
    case GL_RENDERER:
        return fake_settings()->renderer;
    case GL_VERSION:
        return version_string(context);
    case GL_EXTENSIONS:
        return context->api == CORE ? NULL : extension(context);
    default:
        return NULL;
    }
}

const GLubyte *glGetString(GLenum what)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (!context)
        return NULL;
    const char *text = string(context, what);
    require(context, text != NULL, "no such string");
    return (const GLubyte *)text;
}

const GLubyte *glGetStringi(GLenum what, GLuint index)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (!context || !require(context, has_version(context, 30, 30), "not in this version") ||
        !require(context, what == GL_EXTENSIONS && extension_at(context, index), "no such string"))
        return NULL;
    return (const GLubyte *)extension_at(context, index);
}

/* Returns whether the context has such state. */
static bool integer(struct context *context, GLenum what, GLint *value)
{
    switch (what) {
    case GL_NUM_EXTENSIONS:
        *value = extension_at(context, 1) ? 2 : 1;
        return has_version(context, 30, 30);
    case GL_CONTEXT_PROFILE_MASK:
        *value = context->api == CORE ? GL_CONTEXT_CORE_PROFILE_BIT
                                      : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
        return has_version(context, 32, NEVER);
    case GL_CONTEXT_FLAGS:
        *value = 0;
        return has_version(context, 30, 32);
    case GL_CURRENT_PROGRAM:
        *value = context->program;
        return true;
    case GL_DRAW_FRAMEBUFFER_BINDING:
        *value = context->framebuffer;
        return true;
    case GL_QUERY_BUFFER_BINDING:
        *value = context->query_buffer;
        return has_version(context, 44, NEVER);
    case GL_PIXEL_UNPACK_BUFFER_BINDING:
        *value = context->unpack_buffer;
        return has_version(context, 21, 30);
    case GL_DEPTH_WRITEMASK:
    case GL_STENCIL_WRITEMASK:
        *value = what == GL_DEPTH_WRITEMASK ? 1 : 255;
        return true;
    case GL_ACTIVE_TEXTURE:
        *value = GL_TEXTURE0;
        return true;
    case GL_TEXTURE_BINDING_2D:
        *value = context->texture;
        return true;
    case GL_TEXTURE_BINDING_1D:
    case GL_TEXTURE_BINDING_3D:
    case GL_TEXTURE_BINDING_RECTANGLE:
    case GL_TEXTURE_BINDING_CUBE_MAP:
        *value = 0;
        return has_version(context, 31, NEVER);
    case GL_MAX_TEXTURE_UNITS:
    case GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS:
        *value = 1;
        return what != GL_MAX_TEXTURE_UNITS || (context->api != CORE && context->api != GLES);
    case GL_MAX_IMAGE_UNITS:
        *value = 0;
        return has_version(context, 42, 31);
    case GL_GPU_DISJOINT_EXT:
        *value = atomic_exchange_explicit(&context->group->disjoint, false, memory_order_relaxed);
        return context->api == GLES && has_timer(context);
    default:
        return false;
    }
}

void glGetIntegerv(GLenum what, GLint *value)
{
    struct context *context = enter_getter(__func__, ANY_API);
    GLint answer = 0;
    if (context && what == GL_VIEWPORT)
        memcpy(value, context->viewport, sizeof context->viewport);
    else if (context && what == GL_COLOR_WRITEMASK)
        memcpy(value, (GLint[]){1, 1, 1, 1}, sizeof(GLint[4]));
    else if (context && require(context, integer(context, what, &answer), "no such state"))
        *value = answer;
}

void glGetInteger64v(GLenum what, GLint64 *value)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (context && require(context, has_version(context, 32, 30), "not in this version") &&
        require(context, what == GL_TIMESTAMP && has_timer(context), "no such state"))
        *value = (GLint64)(fake_now_ns() & UINT64_MAX >> (64 - fake_settings()->true_bits));
}

/* The switches that there are have no effect, and always read as off. */
static void check_switch(struct context *context, GLenum what)
{
    if (context)
        require(context,
                what == GL_DEPTH_TEST || what == GL_SCISSOR_TEST ||
                    (what == GL_RASTERIZER_DISCARD && has_version(context, 30, 30)) ||
                    (what == GL_DEBUG_OUTPUT && has_version(context, 43, 32)) ||
                    (what == GL_TEXTURE_2D && context->api != CORE && context->api != GLES),
                "no such capability");
}

GLboolean glIsEnabled(GLenum what)
{
    check_switch(enter_getter(__func__, ANY_API), what);
    return false;
}

void glEnable(GLenum what)
{
    check_switch(enter(__func__, ANY_API), what);
}

void glDisable(GLenum what)
{
    check_switch(enter(__func__, ANY_API), what);
}

/* No message is ever sent. */
void glDebugMessageCallback(void *callback, const void *data)
{
    check_switch(enter(__func__, ANY_API), GL_DEBUG_OUTPUT);
}

void glGetPointerv(GLenum what, void **value)
{
    check_switch(enter_getter(__func__, ANY_API), GL_DEBUG_OUTPUT);
    *value = NULL;
}
