/* Presents a hardware driver to libEGL and libGLX as their software driver, swrast_dri.so.
 *
 * They load that one on any display server or none, and give it no device. So a program runs
 * unchanged, while this file opens the simulated device and takes over the windows' buffers. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "base/settings.h"
#include "base/util.h"
#include "kernel/device.h"
#include "loader/imitations.h"
#include "loader/window.h"

/* The interface between loaders and drivers, and what drivers ask of the kernel, both change from
 * one release of Mesa to the next. meson.build has the same version. */
#define KNOWN_MAJOR 22
#define KNOWN_MINOR 3

enum {
    MAX_EXTENSIONS = 64
};

struct extensions {
    const __DRIextension *list[MAX_EXTENSIONS]; /* Ends with NULL. */
    size_t count;
};

struct screen {
    struct screen *next;
    struct window_screen for_windows;
    struct extensions for_driver, for_loader;
};

static struct {
    void *library;
    const __DRIextension **extensions;
    const __DRIcoreExtension *core;
    const __DRIimageDriverExtension *image_driver;
} driver;

static pthread_mutex_t lists_lock = PTHREAD_MUTEX_INITIALIZER;
static struct screen *screens;
static struct window *windows;

static _Thread_local __DRIcontext *current_context;

static const void *need_extension(const __DRIextension **list, const char *name)
{
    for (; *list; list++) {
        if (strcmp((*list)->name, name) == 0)
            return *list;
    }
    DIE("this Mesa has no %s; the rig knows Mesa %d.%d", name, KNOWN_MAJOR, KNOWN_MINOR);
}

static void add(struct extensions *to, const __DRIextension *extension)
{
    if (to->count + 1 == MAX_EXTENSIONS)
        DIE("too many DRI extensions");
    to->list[to->count++] = extension;
}

static void add_all_but(struct extensions *to, const __DRIextension **list, const char *left_out)
{
    for (; *list; list++) {
        if (strcmp((*list)->name, left_out) != 0)
            add(to, *list);
    }
}

static void check_version(__DRIscreen *handle)
{
    const __DRI2rendererQueryExtension *query =
        need_extension(driver.core->getExtensions(handle), __DRI2_RENDERER_QUERY);
    unsigned version[3] = {0};
    query->queryInteger(handle, __DRI2_RENDERER_VERSION, version);
    if (version[0] != KNOWN_MAJOR || version[1] != KNOWN_MINOR)
        DIE("this is Mesa %u.%u; the rig knows Mesa %d.%d", version[0], version[1], KNOWN_MAJOR,
            KNOWN_MINOR);
}

static __DRIscreen *create_screen(int number, const __DRIextension **loader_extensions,
                                  const __DRIextension **our_extensions,
                                  const __DRIconfig ***configs, void *data)
{
    (void)our_extensions;
    static const __DRIextension use_invalidate = {__DRI_USE_INVALIDATE, 1};
    struct screen *screen = must(calloc(1, sizeof(*screen)));
    add_all_but(&screen->for_driver, loader_extensions, __DRI_IMAGE_LOADER);
    add(&screen->for_driver, &window_image_loader.base);
    add(&screen->for_driver, &use_invalidate);

    __DRIscreen *handle = driver.image_driver->createNewScreen2(
        number, device_open(), screen->for_driver.list, driver.extensions, configs, data);
    if (!handle)
        DIE("%s refused the simulated device", settings()->driver);
    check_version(handle);

    const __DRIextension **offered = driver.core->getExtensions(handle);
    screen->for_windows = (struct window_screen){
        .handle = handle,
        .image = need_extension(offered, __DRI_IMAGE),
        .flush = need_extension(offered, __DRI2_FLUSH),
        .window_system = need_extension(loader_extensions, __DRI_SWRAST_LOADER),
    };
    /* A loader that can flush would swap by itself. */
    add_all_but(&screen->for_loader, offered, __DRI2_FLUSH);

    pthread_mutex_lock(&lists_lock);
    screen->next = screens;
    screens = screen;
    pthread_mutex_unlock(&lists_lock);
    return handle;
}

static struct screen *find_screen(const __DRIscreen *handle, bool and_remove)
{
    pthread_mutex_lock(&lists_lock);
    struct screen **link = &screens;
    while ((*link)->for_windows.handle != handle)
        link = &(*link)->next;
    struct screen *screen = *link;
    if (and_remove)
        *link = screen->next;
    pthread_mutex_unlock(&lists_lock);
    return screen;
}

static const __DRIextension **get_screen_extensions(__DRIscreen *handle)
{
    return find_screen(handle, false)->for_loader.list;
}

static void destroy_screen(__DRIscreen *handle)
{
    struct screen *screen = find_screen(handle, true);
    driver.core->destroyScreen(handle);
    free(screen);
}

static __DRIdrawable *create_drawable(__DRIscreen *screen, const __DRIconfig *config, void *data)
{
    struct window *window = must(calloc(1, sizeof(*window)));
    window->screen = &find_screen(screen, false)->for_windows;
    window->window_system_data = data;
    window->drawable = must(driver.image_driver->createNewDrawable(screen, config, window));

    pthread_mutex_lock(&lists_lock);
    window->next = windows;
    windows = window;
    pthread_mutex_unlock(&lists_lock);
    return window->drawable;
}

static struct window *find_window(const __DRIdrawable *drawable, bool and_remove)
{
    pthread_mutex_lock(&lists_lock);
    struct window **link = &windows;
    while ((*link)->drawable != drawable)
        link = &(*link)->next;
    struct window *window = *link;
    if (and_remove)
        *link = window->next;
    pthread_mutex_unlock(&lists_lock);
    return window;
}

static void destroy_drawable(__DRIdrawable *drawable)
{
    struct window *window = find_window(drawable, true);
    driver.core->destroyDrawable(drawable);
    window_free_buffers(window);
    free(window);
}

static void swap_buffers(__DRIdrawable *drawable)
{
    window_swap(find_window(drawable, false), current_context);
}

static int bind_context(__DRIcontext *context, __DRIdrawable *draw, __DRIdrawable *read)
{
    if (!driver.core->bindContext(context, draw, read))
        return false;
    current_context = context;
    imitations_install(driver.library);
    return true;
}

static int unbind_context(__DRIcontext *context)
{
    if (context == current_context)
        current_context = NULL;
    return driver.core->unbindContext(context);
}

static void load_driver(void)
{
    char path[256], entry_point[64];
    snprintf(path, sizeof(path), DRI_FOLDER "/%s_dri.so", settings()->driver);
    snprintf(entry_point, sizeof(entry_point), __DRI_DRIVER_GET_EXTENSIONS "_%s",
             settings()->driver);
    driver.library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    const __DRIextension **(*get_extensions)(void) =
        driver.library ? dlsym(driver.library, entry_point) : NULL;
    if (!get_extensions)
        DIE("%s", dlerror());
    driver.extensions = get_extensions();
    driver.core = need_extension(driver.extensions, __DRI_CORE);
    driver.image_driver = need_extension(driver.extensions, __DRI_IMAGE_DRIVER);
}

static struct extensions offered;

static void make_extensions(void)
{
    static __DRIcoreExtension core;
    static __DRIswrastExtension swrast;
    load_driver();
    const __DRIdri2Extension *dri2 = need_extension(driver.extensions, __DRI_DRI2);

    core = *driver.core;
    core.getExtensions = get_screen_extensions;
    core.destroyScreen = destroy_screen;
    core.destroyDrawable = destroy_drawable;
    core.swapBuffers = swap_buffers;
    core.bindContext = bind_context;
    core.unbindContext = unbind_context;
    swrast = (__DRIswrastExtension){
        .base = {__DRI_SWRAST, 4},
        .createNewScreen2 = create_screen,
        .createNewDrawable = create_drawable,
        .createNewContextForAPI = dri2->createNewContextForAPI,
        .createContextAttribs = dri2->createContextAttribs,
    };
    add(&offered, &core.base);
    add(&offered, &swrast.base);
    add_all_but(&offered, driver.extensions, __DRI_CORE);
}

EXPORT const __DRIextension **__driDriverGetExtensions_swrast(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_extensions);
    return offered.list;
}
