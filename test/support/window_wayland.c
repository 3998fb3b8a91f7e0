#include "window.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>
#include <wayland-client.h>
#include <wayland-egl.h>

#include "check.h"

static void bind_compositor(void *data, struct wl_registry *registry, uint32_t name,
                            const char *interface, uint32_t version)
{
    struct wl_compositor **compositor = data;
    (void)version;
    if (strcmp(interface, wl_compositor_interface.name) == 0)
        *compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
}

/* The surface has no role, so it is never shown, but it takes buffers like any other. */
struct window window_open_wayland(void)
{
    static const struct wl_registry_listener listener = {.global = bind_compositor};
    static struct wl_compositor *compositor;

    struct wl_display *display = wl_display_connect(NULL);
    CHECK(display);
    wl_registry_add_listener(wl_display_get_registry(display), &listener, &compositor);
    wl_display_roundtrip(display);
    CHECK(compositor);

    struct wl_egl_window *window =
        wl_egl_window_create(wl_compositor_create_surface(compositor), WINDOW_SIZE, WINDOW_SIZE);
    CHECK(window);
    return (struct window){EGL_PLATFORM_WAYLAND_KHR, display, (uintptr_t)window};
}
