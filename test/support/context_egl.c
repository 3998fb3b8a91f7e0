#include "context.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "gl.h"

static bool is_gles(enum api api)
{
    return api == API_GLES2 || api == API_GLES3;
}

static void select_api(enum api api)
{
    CHECK(CALL(eglBindAPI)(is_gles(api) ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
}

static EGLDisplay try_display(EGLenum platform, void *native)
{
    EGLDisplay display = CALL(eglGetPlatformDisplay)(platform, native, NULL);
    return display && CALL(eglInitialize)(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static EGLDisplay open_display(const struct window *window)
{
    if (window)
        return try_display(window->egl_platform, window->display);

    EGLDisplay display = try_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    if (display)
        return display;

    /* Not every vendor has the surfaceless platform. */
    EGLDeviceEXT device;
    EGLint count;
    CHECK(EXTENSION(eglQueryDevicesEXT)(1, &device, &count) && count == 1);
    return try_display(EGL_PLATFORM_DEVICE_EXT, device);
}

static EGLConfig choose_config(EGLDisplay display, const struct context_options *options)
{
    const EGLint attributes[][2] = {
        {EGL_SURFACE_TYPE, options->window ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT},
        {EGL_RENDERABLE_TYPE, is_gles(options->api) ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT},
        {EGL_NONE},
    };
    EGLConfig configs[256];
    EGLint count;
    CHECK(CALL(eglChooseConfig)(display, attributes[0], configs, LENGTH(configs), &count));

    /* A size among the attributes would be only a minimum, and deeper formats sort first. */
    for (EGLint i = 0; i < count; i++) {
        EGLint red_bits;
        if (CALL(eglGetConfigAttrib)(display, configs[i], EGL_RED_SIZE, &red_bits) && red_bits == 8)
            return configs[i];
    }
    FAIL("no 8-bit config");
}

static EGLContext create_handle(EGLDisplay display, EGLConfig config,
                                const struct context_options *options)
{
    static const EGLint versions[][2] = {
        [API_COMPAT] = {2, 1}, [API_CORE] = {3, 3}, [API_GLES2] = {2, 0}, [API_GLES3] = {3, 0}};
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, versions[options->api][0]},
        {EGL_CONTEXT_MINOR_VERSION, versions[options->api][1]},
        {EGL_CONTEXT_FLAGS_KHR, options->debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0},
        {options->no_error ? EGL_CONTEXT_OPENGL_NO_ERROR_KHR : EGL_NONE, EGL_TRUE},
        {EGL_NONE},
    };
    select_api(options->api);
    EGLContext share = options->share ? options->share->handle : EGL_NO_CONTEXT;
    return CALL(eglCreateContext)(display, config, share, attributes[0]);
}

static EGLSurface create_surface(EGLDisplay display, EGLConfig config,
                                 const struct context_options *options)
{
    EGLint side = options->side ? options->side : WINDOW_SIZE;
    const EGLint size[] = {EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
    if (options->window)
        return CALL(eglCreateWindowSurface)(display, config, options->window->handle, NULL);
    return CALL(eglCreatePbufferSurface)(display, config, size);
}

struct context context_create(struct context_options options)
{
    struct context context = {.api = options.api, .display = open_display(options.window)};
    CHECK(context.display);
    EGLConfig config = choose_config(context.display, &options);
    context.handle = create_handle(context.display, config, &options);
    CHECK(context.handle);
    context.surface = (uintptr_t)create_surface(context.display, config, &options);
    CHECK(context.surface);
    if (options.swap_with_damage)
        context.swap_with_damage = context_proc_address(options.swap_with_damage);
    return context;
}

bool context_bind(const struct context *context)
{
    EGLSurface surface = (EGLSurface)context->surface;
    select_api(context->api);
    /* Wayland would otherwise wait for a surface that is never shown. */
    return CALL(eglMakeCurrent)(context->display, surface, surface, context->handle) &&
           CALL(eglSwapInterval)(context->display, 0);
}

void context_unbind(const struct context *context)
{
    CHECK(CALL(eglMakeCurrent)(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
}

void context_swap(const struct context *context)
{
    static const EGLint damage[] = {0, 0, WINDOW_SIZE, WINDOW_SIZE};
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage = context->swap_with_damage;
    EGLSurface surface = (EGLSurface)context->surface;
    if (swap_with_damage)
        CHECK(swap_with_damage(context->display, surface, damage, 1));
    else
        CHECK(CALL(eglSwapBuffers)(context->display, surface));
}

void context_destroy(const struct context *context)
{
    CHECK(CALL(eglDestroyContext)(context->display, context->handle));
}

void *context_proc_address(const char *name)
{
    void *function = CALL(eglGetProcAddress)(name);
    if (!function)
        FAIL(name);
    return function;
}
