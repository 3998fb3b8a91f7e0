/* Compatibility contexts go through the calls of GLX 1.0 and the rest through their successors,
 * so that both generations are covered. */
#include "context.h"

#include "gl.h"

#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>

static GLXFBConfig choose_config(Display *display)
{
    static const int attributes[] = {GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None};
    int count;
    GLXFBConfig *configs =
        CALL(glXChooseFBConfig)(display, DefaultScreen(display), attributes, &count);
    CHECK(configs && count > 0);
    GLXFBConfig config = configs[0];
    XFree(configs);
    return config;
}

static GLXContext create_with_profile(Display *display, GLXFBConfig config, GLXContext share,
                                      enum api api)
{
    const int attributes[][2] = {
        {GLX_CONTEXT_MAJOR_VERSION_ARB, api == API_GLES2 ? 2 : 3},
        {GLX_CONTEXT_MINOR_VERSION_ARB, api == API_CORE ? 3 : 0},
        {GLX_CONTEXT_PROFILE_MASK_ARB,
         api == API_CORE ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB : GLX_CONTEXT_ES2_PROFILE_BIT_EXT},
        {None},
    };
    return EXTENSION(glXCreateContextAttribsARB)(display, config, share, True, attributes[0]);
}

struct context context_create(struct context_options options)
{
    Display *display = window_x11_display();
    GLXFBConfig config = choose_config(display);
    XVisualInfo *visual = CALL(glXGetVisualFromFBConfig)(display, config);
    CHECK(visual);

    GLXContext share = options.share ? options.share->handle : NULL;
    struct context context = {
        .api = options.api,
        .display = display,
        .handle = options.api == API_COMPAT
                      ? CALL(glXCreateContext)(display, visual, share, True)
                      : create_with_profile(display, config, share, options.api),
        .surface = window_open_x11(visual->visualid).handle,
    };
    XFree(visual);
    CHECK(context.handle);
    return context;
}

bool context_bind(const struct context *context)
{
    if (context->api == API_COMPAT)
        return CALL(glXMakeCurrent)(context->display, context->surface, context->handle);
    return CALL(glXMakeContextCurrent)(context->display, context->surface, context->surface,
                                       context->handle);
}

void context_unbind(const struct context *context)
{
    CHECK(context_bind(&(struct context){.api = context->api, .display = context->display}));
}

void context_swap(const struct context *context)
{
    CALL(glXSwapBuffers)(context->display, context->surface);
}

void context_destroy(const struct context *context)
{
    CALL(glXDestroyContext)(context->display, context->handle);
}

void *context_proc_address(const char *name)
{
    void *function = CALL(glXGetProcAddressARB)((const GLubyte *)name);
    if (!function)
        FAIL(name);
    return function;
}
