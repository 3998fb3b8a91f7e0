#define GLX_GLXEXT_PROTOTYPES
#include "pictures.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

/* X errors are left to Xlib's own handler, which exits. */
static Display *x_display;
static Window window;
static GLXContext glx_context;
static EGLDisplay egl_display;
static EGLSurface egl_surface, egl_read_surface;
static EGLContext egl_context;

static void open_window(VisualID id, int width, int height)
{
    int count;
    XVisualInfo *visual =
        XGetVisualInfo(x_display, VisualIDMask, &(XVisualInfo){.visualid = id}, &count);
    CHECK(visual);
    Window root = DefaultRootWindow(x_display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(x_display, root, visual->visual, AllocNone)};
    window = XCreateWindow(x_display, root, 0, 0, width, height, 0, visual->depth, InputOutput,
                           visual->visual, CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XMapWindow(x_display, window);
    XSync(x_display, False);
}

static void open_glx(int width, int height)
{
    const int wanted[][2] = {{GLX_DOUBLEBUFFER, !option("single")},
                             {GLX_RED_SIZE, 8},
                             {GLX_DEPTH_SIZE, option("planes") ? 24 : 0},
                             {GLX_STENCIL_SIZE, option("planes") ? 8 : 0},
                             {GLX_SAMPLES, option("msaa") ? 4 : 0},
                             {option("srgb") ? GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB : None, True},
                             {None}};
    const int core[][2] = {{GLX_CONTEXT_MAJOR_VERSION_ARB, 3},
                           {GLX_CONTEXT_MINOR_VERSION_ARB, 3},
                           {GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_DEBUG_BIT_ARB},
                           {None}};
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(x_display, 0, wanted[0], &count);
    CHECK(configs && count);
    XVisualInfo *visual = glXGetVisualFromFBConfig(x_display, configs[0]);
    open_window(visual->visualid, width, height);
    glx_context = option("core")
                      ? glXCreateContextAttribsARB(x_display, configs[0], NULL, True, core[0])
                      : glXCreateContext(x_display, visual, NULL, True);
    XFree(visual);
    XFree(configs);
}

static EGLConfig choose_egl_config(void)
{
    const EGLint wanted[][2] = {
        {EGL_SURFACE_TYPE, x_display ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT},
        {EGL_RENDERABLE_TYPE, option("gles") ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT},
        {EGL_DEPTH_SIZE, option("planes") ? 24 : 0},
        {EGL_STENCIL_SIZE, option("planes") ? 8 : 0},
        {EGL_SAMPLES, option("msaa") ? 4 : 0},
        {EGL_NONE}};
    EGLConfig configs[256];
    EGLint count, red, alpha;
    CHECK(eglChooseConfig(egl_display, wanted[0], configs, LENGTH(configs), &count));
    for (EGLint i = 0; i < count; i++) {
        eglGetConfigAttrib(egl_display, configs[i], EGL_RED_SIZE, &red);
        eglGetConfigAttrib(egl_display, configs[i], EGL_ALPHA_SIZE, &alpha);
        if (red == option_number("red", 8) && (alpha > 0) == option("alpha"))
            return configs[i];
    }
    FAIL("no such config");
}

static void open_egl(int width, int height)
{
    egl_display = eglGetPlatformDisplay(
        x_display ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA, x_display, NULL);
    CHECK(eglInitialize(egl_display, NULL, NULL));
    CHECK(eglBindAPI(option("gles") ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLConfig config = choose_egl_config();
    const EGLint version[][2] = {{EGL_CONTEXT_MAJOR_VERSION, option("core") ? 3 : 2},
                                 {EGL_CONTEXT_MINOR_VERSION, option("core") ? 3 : 0},
                                 {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR},
                                 {EGL_NONE}};
    egl_context = eglCreateContext(egl_display, config, NULL, version[0]);
    const EGLint surface[][2] = {
        {EGL_WIDTH, width},
        {EGL_HEIGHT, height},
        {option("srgb") ? EGL_GL_COLORSPACE : EGL_NONE, EGL_GL_COLORSPACE_SRGB},
        {EGL_NONE}};
    if (x_display) {
        EGLint visual;
        eglGetConfigAttrib(egl_display, config, EGL_NATIVE_VISUAL_ID, &visual);
        open_window(visual, width, height);
        egl_surface = eglCreateWindowSurface(egl_display, config, window, surface[2]);
    } else if (!option("offscreen")) {
        egl_surface = eglCreatePbufferSurface(egl_display, config, surface[0]);
    }
    egl_read_surface = option("read_elsewhere")
                           ? eglCreatePbufferSurface(egl_display, config, surface[0])
                           : egl_surface;
}

void surface_open(int width, int height)
{
    if (option("glx") || option("window"))
        CHECK((x_display = XOpenDisplay(NULL)));
    (option("glx") ? open_glx : open_egl)(width, height);
    CHECK(glx_context || egl_context);
    surface_bind(true);
}

void surface_bind(bool bound)
{
    if (glx_context)
        CHECK(glXMakeCurrent(x_display, bound ? window : None, bound ? glx_context : NULL));
    else
        CHECK(eglMakeCurrent(egl_display, bound ? egl_surface : NULL,
                             bound ? egl_read_surface : NULL, bound ? egl_context : NULL));
}

void surface_resize(int width, int height)
{
    XResizeWindow(x_display, window, width, height);
    XSync(x_display, False);
    /* Software drivers learn of the new size from this. */
    surface_bind(false);
    surface_bind(true);
    glViewport(0, 0, width, height);
}

/* What the user sees. */
static void print_window(void)
{
    XImage *image = XGetImage(x_display, window, 0, 0, 1, 1, AllPlanes, ZPixmap);
    printf("shown %lx\n", XGetPixel(image, 0, 0) & 0xffffff);
    XDestroyImage(image);
}

void surface_swap(void)
{
    if (glx_context) {
        glXSwapBuffers(x_display, window);
        CHECK(glXGetCurrentContext() == glx_context && glXGetCurrentDrawable() == window);
    } else {
        CHECK(eglSwapBuffers(egl_display, egl_surface) && eglGetError() == EGL_SUCCESS);
        CHECK(eglGetCurrentContext() == egl_context &&
              eglGetCurrentSurface(EGL_READ) == egl_read_surface);
    }
    if (x_display)
        print_window();
}

void surface_destroy_window(void)
{
    if (egl_surface)
        CHECK(eglDestroySurface(egl_display, egl_surface));
    if (x_display) {
        XDestroyWindow(x_display, window);
        XSync(x_display, False);
    }
}

void surface_destroy_context(void)
{
    if (glx_context)
        glXDestroyContext(x_display, glx_context);
    else
        CHECK(eglDestroyContext(egl_display, egl_context));
}
