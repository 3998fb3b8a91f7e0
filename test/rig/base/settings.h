/* What the RIG_ variables ask for. test/gpu_rig.py sets them, and holds their usual values. */
#ifndef RIG_SETTINGS_H
#define RIG_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

/* Where a program that is ahead of the display waits for it. */
enum vsync_wait {
    /* At the next frame's first use of the window, for a free buffer, as on X11 with DRI3. */
    WAIT_AT_FIRST_USE,
    /* In the swap before it flushes, for the compositor's frame callback, as on Wayland. */
    WAIT_IN_SWAP,
    /* In the swap after it flushes, for a free buffer, as with Mesa's block_on_depleted_buffers. */
    WAIT_AFTER_FLUSH,
};

struct settings {
    const char *driver; /* Mesa's name for it. */
    const char *ledger; /* The file to which the ledger is appended at exit, or NULL. */

    /* GPU time. */
    uint64_t draw_ns;     /* Of each draw or dispatch. */
    uint64_t instance_ns; /* Of each instance or work group in it. */
    uint64_t timestamp_ns;
    uint64_t submit_gpu_ns;

    uint64_t submit_cpu_ns;
    uint64_t uptime_ns; /* What the GPU's clock reads when the device is opened. */

    uint64_t refresh_ns; /* From one vblank to the next; 0 with vsync off. */
    enum vsync_wait wait;

    bool poll_blocks;
    bool clock_drains;
};

/* Read at the first call, from any thread. A value that makes no sense ends the program. */
const struct settings *settings(void);

#endif
