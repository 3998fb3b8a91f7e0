#include "gl/measure/filmstrip/helper.h"

enum {
    GLX_VISUAL_ID = 0x800B,
    GLX_SCREEN = 0x800C,
    GLX_FBCONFIG_ID = 0x8013,
    GLX_RGBA_TYPE = 0x8014,
    GLX_WIDTH = 0x801D,
    GLX_HEIGHT = 0x801E
};

typedef int error_handler(void *display, void *event);
typedef error_handler *XSetErrorHandler_function(error_handler *handler);
typedef int XSync_function(void *display, int discard);
typedef int XFree_function(void *data);
typedef int *XAddExtension_function(void *display); /* its number comes first in the result */
typedef void *XESetCloseDisplay_function(void *display, int extension,
                                         int (*closing)(void *display, void *codes));

typedef void *glXGetCurrentDisplay_function(void);
typedef unsigned long glXGetCurrentDrawable_function(void);
typedef unsigned long glXGetCurrentReadDrawable_function(void);
typedef void glXQueryDrawable_function(void *display, unsigned long drawable, int name,
                                       unsigned *value);
typedef int glXIsDirect_function(void *display, void *context);
typedef int glXQueryContext_function(void *display, void *context, int name, int *value);
typedef void **glXGetFBConfigs_function(void *display, int screen, int *count);
typedef int glXGetFBConfigAttrib_function(void *display, void *config, int name, int *value);
typedef void *glXCreateNewContext_function(void *display, void *config, int type, void *share,
                                           int direct);
typedef int glXMakeContextCurrent_function(void *display, unsigned long draw, unsigned long read,
                                           void *context);
typedef void glXDestroyContext_function(void *display, void *context);

#define GLX(name) FIPS_HELPER_FUNCTION(helper, name)

static int trap_error(void *display, void *event)
{
    error_handler *handler = fips_xlib.program_handler;
    return fips_traps_x_errors || !handler ? 0 : handler(display, event);
}

static int count_closed_display(void *display, void *codes)
{
    fips_xlib.closed_displays++;
    return 0;
}

static uint32_t query_drawable(const struct fips_helper *helper, uintptr_t drawable, int name)
{
    unsigned value = 0;
    GLX(glXQueryDrawable)(helper->window.display, drawable, name, &value);
    return value;
}

static bool begin(struct fips_helper *helper)
{
    struct fips_window *window = &helper->window;
    if (!GLX(glXQueryDrawable) || !GLX(XSetErrorHandler) ||
        !(window->display = GLX(glXGetCurrentDisplay)()))
        return false;
    /* The program's own errors are still due to it. */
    GLX(XSync)(window->display, false);
    XSetErrorHandler_function *set_handler = GLX(XSetErrorHandler);
    pthread_mutex_lock(&fips_xlib.lock);
    if (!fips_xlib.trap_count++)
        fips_xlib.program_handler = set_handler(trap_error);
    pthread_mutex_unlock(&fips_xlib.lock);
    fips_traps_x_errors = true;

    window->draw = GLX(glXGetCurrentDrawable)();
    window->read = GLX(glXGetCurrentReadDrawable)();
    if (!window->draw)
        return false;
    window->size.width = query_drawable(helper, window->draw, GLX_WIDTH);
    window->size.height = query_drawable(helper, window->draw, GLX_HEIGHT);
    return window->read == window->draw || query_drawable(helper, window->read, GLX_WIDTH);
}

static void end(struct fips_helper *helper)
{
    if (!fips_traps_x_errors)
        return;
    GLX(XSync)(helper->window.display, false);
    fips_traps_x_errors = false;
    XSetErrorHandler_function *set_handler = GLX(XSetErrorHandler);
    pthread_mutex_lock(&fips_xlib.lock);
    if (!--fips_xlib.trap_count) {
        error_handler *replaced = set_handler(fips_xlib.program_handler);
        if (replaced != trap_error)
            set_handler(replaced); /* another thread has set its own meanwhile */
    }
    pthread_mutex_unlock(&fips_xlib.lock);
}

static int query_context(const struct fips_helper *helper, int name)
{
    int value = 0;
    GLX(glXQueryContext)(helper->display, helper->program_handle, name, &value);
    return value;
}

/* A context may have been made from a config, from a visual, or from neither. */
static void *find_config(const struct fips_helper *helper)
{
    const int wanted[][2] = {
        {GLX_FBCONFIG_ID, query_context(helper, GLX_FBCONFIG_ID)},
        {GLX_VISUAL_ID, query_context(helper, GLX_VISUAL_ID)},
        {GLX_FBCONFIG_ID, (int)query_drawable(helper, helper->window.draw, GLX_FBCONFIG_ID)}};
    int count = 0, value;
    void **configs =
        GLX(glXGetFBConfigs)(helper->display, query_context(helper, GLX_SCREEN), &count);
    if (!configs)
        return NULL;
    glXGetFBConfigAttrib_function *get_attribute = GLX(glXGetFBConfigAttrib);
    void *found = NULL;
    for (size_t way = 0; way < sizeof wanted / sizeof *wanted; way++)
        for (int i = 0; i < count && !found && wanted[way][1] > 0; i++)
            if (!get_attribute(helper->display, configs[i], wanted[way][0], &value) &&
                value == wanted[way][1])
                found = configs[i];
    GLX(XFree)(configs);
    return found;
}

static void *create(struct fips_helper *helper)
{
    void *config =
        GLX(glXIsDirect)(helper->display, helper->program_handle) ? find_config(helper) : NULL;
    int *extension = config ? GLX(XAddExtension)(helper->display) : NULL;
    if (!extension)
        return NULL;
    GLX(XESetCloseDisplay)(helper->display, *extension, count_closed_display);
    helper->closed_displays = fips_xlib.closed_displays;
    return GLX(glXCreateNewContext)(helper->display, config, GLX_RGBA_TYPE, NULL, true);
}

static bool bind(struct fips_helper *helper, void *handle, uintptr_t read)
{
    return GLX(glXMakeContextCurrent)(helper->display, helper->window.draw, read, handle);
}

/* XCloseDisplay takes its contexts along. */
static void destroy(struct fips_helper *helper)
{
    if (helper->closed_displays == fips_xlib.closed_displays)
        GLX(glXDestroyContext)(helper->display, helper->handle);
}

const struct fips_helper_system fips_helper_glx = {begin, end, create, bind, destroy};
