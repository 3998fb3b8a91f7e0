#include "window.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "check.h"

static int ignore_error(Display *display, XErrorEvent *event)
{
    (void)display;
    (void)event;
    return 0;
}

void *window_x11_display(void)
{
    static Display *display;
    if (!display) {
        CHECK(XInitThreads());
        XSetErrorHandler(ignore_error);
        display = XOpenDisplay(NULL);
        CHECK(display);
    }
    return display;
}

struct window window_open_x11(unsigned long visual_id)
{
    Display *display = window_x11_display();
    if (!visual_id)
        visual_id = XVisualIDFromVisual(DefaultVisual(display, DefaultScreen(display)));
    int count;
    XVisualInfo *visual =
        XGetVisualInfo(display, VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    CHECK(visual);

    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window =
        XCreateWindow(display, root, 0, 0, WINDOW_SIZE, WINDOW_SIZE, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XMapWindow(display, window);
    XSync(display, False);
    return (struct window){EGL_PLATFORM_X11_KHR, display, window};
}
