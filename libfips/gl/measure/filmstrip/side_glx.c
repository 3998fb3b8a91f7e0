#include <pthread.h>
#include <stdatomic.h>

#include "gl/measure/filmstrip/side.h"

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

#define GLX(name) FIPS_SIDE_FUNCTION(side, name)

/* Xlib has one error handler for the process, and the default one exits. */
static pthread_mutex_t trap_lock = PTHREAD_MUTEX_INITIALIZER; /* guards `trap_count` */
static unsigned trap_count;
static error_handler *_Atomic program_handler;
static _Thread_local bool is_trapping;

static atomic_uint closed_displays;

static int trap_error(void *display, void *event)
{
    error_handler *handler = program_handler;
    return is_trapping || !handler ? 0 : handler(display, event);
}

static int count_closed_display(void *display, void *codes)
{
    closed_displays++;
    return 0;
}

static uint32_t query_drawable(const struct fips_side *side, uintptr_t drawable, int name)
{
    unsigned value = 0;
    GLX(glXQueryDrawable)(side->window.display, drawable, name, &value);
    return value;
}

static bool begin(struct fips_side *side)
{
    struct fips_window *window = &side->window;
    if (!GLX(glXQueryDrawable) || !GLX(XSetErrorHandler) ||
        !(window->display = GLX(glXGetCurrentDisplay)()))
        return false;
    /* The program's own errors are still due to it. */
    GLX(XSync)(window->display, false);
    XSetErrorHandler_function *set_handler = GLX(XSetErrorHandler);
    pthread_mutex_lock(&trap_lock);
    if (!trap_count++)
        program_handler = set_handler(trap_error);
    pthread_mutex_unlock(&trap_lock);
    is_trapping = true;

    window->draw = GLX(glXGetCurrentDrawable)();
    window->read = GLX(glXGetCurrentReadDrawable)();
    if (!window->draw)
        return false;
    window->size.width = query_drawable(side, window->draw, GLX_WIDTH);
    window->size.height = query_drawable(side, window->draw, GLX_HEIGHT);
    return window->read == window->draw || query_drawable(side, window->read, GLX_WIDTH);
}

static void end(struct fips_side *side)
{
    if (!is_trapping)
        return;
    GLX(XSync)(side->window.display, false);
    is_trapping = false;
    XSetErrorHandler_function *set_handler = GLX(XSetErrorHandler);
    pthread_mutex_lock(&trap_lock);
    if (!--trap_count) {
        error_handler *replaced = set_handler(program_handler);
        if (replaced != trap_error)
            set_handler(replaced); /* another thread has set its own meanwhile */
    }
    pthread_mutex_unlock(&trap_lock);
}

static int query_context(const struct fips_side *side, int name)
{
    int value = 0;
    GLX(glXQueryContext)(side->display, side->program_handle, name, &value);
    return value;
}

/* A context may have been made from a config, from a visual, or from neither. */
static void *find_config(const struct fips_side *side)
{
    const int wanted[][2] = {
        {GLX_FBCONFIG_ID, query_context(side, GLX_FBCONFIG_ID)},
        {GLX_VISUAL_ID, query_context(side, GLX_VISUAL_ID)},
        {GLX_FBCONFIG_ID, (int)query_drawable(side, side->window.draw, GLX_FBCONFIG_ID)}};
    int count = 0, value;
    void **configs = GLX(glXGetFBConfigs)(side->display, query_context(side, GLX_SCREEN), &count);
    if (!configs)
        return NULL;
    glXGetFBConfigAttrib_function *get_attribute = GLX(glXGetFBConfigAttrib);
    void *found = NULL;
    for (size_t way = 0; way < sizeof wanted / sizeof *wanted; way++)
        for (int i = 0; i < count && !found && wanted[way][1] > 0; i++)
            if (!get_attribute(side->display, configs[i], wanted[way][0], &value) &&
                value == wanted[way][1])
                found = configs[i];
    GLX(XFree)(configs);
    return found;
}

static void *create(struct fips_side *side)
{
    void *config = GLX(glXIsDirect)(side->display, side->program_handle) ? find_config(side) : NULL;
    int *extension = config ? GLX(XAddExtension)(side->display) : NULL;
    if (!extension)
        return NULL;
    GLX(XESetCloseDisplay)(side->display, *extension, count_closed_display);
    side->closed_displays = closed_displays;
    return GLX(glXCreateNewContext)(side->display, config, GLX_RGBA_TYPE, NULL, true);
}

static bool bind(struct fips_side *side, void *handle, uintptr_t read)
{
    return GLX(glXMakeContextCurrent)(side->display, side->window.draw, read, handle);
}

/* XCloseDisplay takes its contexts along. */
static void destroy(struct fips_side *side)
{
    if (side->closed_displays == closed_displays)
        GLX(glXDestroyContext)(side->display, side->handle);
}

const struct fips_side_system fips_side_glx = {begin, end, create, bind, destroy};
