#include "loader/window.h"

#include <stdbool.h>

#include "base/util.h"
#include "kernel/gpu.h"

/* The size is asked once, when the window is first made current. Later this may be glthread, which
 * must not use the program's connection to the display server. */
static void find_size(struct window *window)
{
    int x, y;
    window->screen->window_system->getDrawableInfo(window->drawable, &x, &y, &window->width,
                                                   &window->height, window->window_system_data);
    window->width = window->width > 0 ? window->width : 1;
    window->height = window->height > 0 ? window->height : 1;
}

static __DRIimage *need_image(struct window *window, __DRIimage **image, unsigned format)
{
    const unsigned use = __DRI_IMAGE_USE_SHARE | __DRI_IMAGE_USE_BACKBUFFER;
    if (!window->width)
        find_size(window);
    if (!*image)
        *image = window->screen->image->createImage(window->screen->handle, window->width,
                                                    window->height, format, use, NULL);
    if (!*image)
        DIE("the driver cannot make a window of %d x %d in format %#x", window->width,
            window->height, format);
    return *image;
}

static int get_buffers(__DRIdrawable *drawable, unsigned format, uint32_t *stamp, void *data,
                       uint32_t wanted, struct __DRIimageList *buffers)
{
    (void)drawable, (void)stamp;
    struct window *window = data;
    *buffers = (struct __DRIimageList){.image_mask = wanted};
    if (wanted & __DRI_IMAGE_BUFFER_FRONT)
        buffers->front = need_image(window, &window->front, format);
    if (wanted & __DRI_IMAGE_BUFFER_BACK) {
        unsigned index = swap_chain_take_buffer(&window->chain);
        buffers->back = need_image(window, &window->back[index], format);
    }
    return true;
}

/* The driver has flushed already, and there are no pixels to copy. */
static void flush_front_buffer(__DRIdrawable *drawable, void *data)
{
    (void)drawable, (void)data;
}

const __DRIimageLoaderExtension window_image_loader = {
    .base = {__DRI_IMAGE_LOADER, 1},
    .getBuffers = get_buffers,
    .flushFrontBuffer = flush_front_buffer,
};

void window_swap(struct window *window, __DRIcontext *context)
{
    const __DRI2flushExtension *flush = window->screen->flush;
    swap_chain_begin_swap(&window->chain);
    /* This waits for the driver's threads, submits the frame, and waits for the one before. */
    if (context)
        flush->flush_with_flags(context, window->drawable,
                                __DRI2_FLUSH_DRAWABLE | __DRI2_FLUSH_INVALIDATE_ANCILLARY,
                                __DRI2_THROTTLE_SWAPBUFFER);
    swap_chain_present(&window->chain, gpu_idle_at_ns());
    /* The driver will ask for buffers again when it next needs the window. */
    flush->invalidate(window->drawable);
}

void window_free_buffers(struct window *window)
{
    if (window->front)
        window->screen->image->destroyImage(window->front);
    for (size_t i = 0; i < COUNT(window->back); i++) {
        if (window->back[i])
            window->screen->image->destroyImage(window->back[i]);
    }
}
