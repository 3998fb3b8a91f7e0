#include "gl/measure/filmstrip/helper.h"

enum {
    EGL_CONFIG_ID = 0x3028,
    EGL_NONE = 0x3038,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_READ = 0x305A,
    EGL_CONTEXT_CLIENT_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2
};

typedef void *eglGetCurrentDisplay_function(void);
typedef void *eglGetCurrentSurface_function(int32_t which);
typedef unsigned eglQuerySurface_function(void *display, void *surface, int32_t name,
                                          int32_t *value);
typedef unsigned eglChooseConfig_function(void *display, const int32_t *attributes, void **configs,
                                          int32_t room, int32_t *count);
typedef unsigned eglQueryAPI_function(void);
typedef unsigned eglBindAPI_function(unsigned api);
typedef void *eglCreateContext_function(void *display, void *config, void *share,
                                        const int32_t *attributes);
typedef unsigned eglMakeCurrent_function(void *display, void *draw, void *read, void *context);
typedef unsigned eglDestroyContext_function(void *display, void *context);

#define EGL(name) FIPS_HELPER_FUNCTION(helper, name)

/* 0 on failure. */
static int32_t query_surface(const struct fips_helper *helper, int32_t name)
{
    int32_t value = 0;
    EGL(eglQuerySurface)(helper->window.display, (void *)helper->window.draw, name, &value);
    return value < 0 ? 0 : value;
}

static bool begin(struct fips_helper *helper)
{
    struct fips_window *window = &helper->window;
    if (!EGL(eglGetCurrentDisplay) || !EGL(eglGetCurrentSurface) || !EGL(eglQuerySurface))
        return false;
    window->display = EGL(eglGetCurrentDisplay)();
    window->draw = (uintptr_t)EGL(eglGetCurrentSurface)(EGL_DRAW);
    window->read = (uintptr_t)EGL(eglGetCurrentSurface)(EGL_READ);
    if (!window->draw)
        return false;
    window->size.width = (uint32_t)query_surface(helper, EGL_WIDTH);
    window->size.height = (uint32_t)query_surface(helper, EGL_HEIGHT);
    /* The context could not be given back a read surface that has been destroyed. */
    return window->read == window->draw ||
           EGL(eglQuerySurface)(window->display, (void *)window->read, EGL_WIDTH, &(int32_t){0});
}

static void *create(struct fips_helper *helper)
{
    const int32_t wanted[] = {EGL_CONFIG_ID, query_surface(helper, EGL_CONFIG_ID), EGL_NONE};
    bool is_es = helper->driver->is_es;
    const int32_t attributes[] = {is_es ? EGL_CONTEXT_CLIENT_VERSION : EGL_NONE, 3, EGL_NONE};
    void *config;
    int32_t count = 0;
    if (!EGL(eglChooseConfig) || !EGL(eglQueryAPI) ||
        !EGL(eglChooseConfig)(helper->display, wanted, &config, 1, &count) || !count)
        return NULL;
    unsigned api = EGL(eglQueryAPI)();
    EGL(eglBindAPI)(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    void *handle = EGL(eglCreateContext)(helper->display, config, NULL, attributes);
    EGL(eglBindAPI)(api);
    return handle;
}

static bool bind(struct fips_helper *helper, void *handle, uintptr_t read)
{
    return EGL(eglMakeCurrent)(helper->display, (void *)helper->window.draw, (void *)read, handle);
}

static void destroy(struct fips_helper *helper)
{
    EGL(eglDestroyContext)(helper->display, helper->handle);
}

const struct fips_helper_system fips_helper_egl = {begin, NULL, create, bind, destroy};
