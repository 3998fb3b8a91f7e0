/* When a window's frames are shown, and so when the program must wait for the display.
 *
 * A frame is shown at the first vblank after its GPU work ends, and one frame at most at each. Its
 * buffer is free again once the next frame is shown. With vsync off, nothing here waits. */
#ifndef RIG_SWAP_CHAIN_H
#define RIG_SWAP_CHAIN_H

#include <pthread.h>
#include <stdint.h>

enum {
    MAX_BUFFERS = 4
};

/* Starts zeroed. The driver never uses a window from two threads at once. */
struct swap_chain {
    uint64_t frames;
    uint64_t shown_at_ns[MAX_BUFFERS]; /* By frame, modulo MAX_BUFFERS. */
    uint64_t presented_at_ns;
    pthread_t presenter;
};

/* Waits until the buffer for the next frame is free, and returns its index. */
unsigned swap_chain_take_buffer(struct swap_chain *chain);

/* A swap is this, the driver's flush, and swap_chain_present. */
void swap_chain_begin_swap(struct swap_chain *chain);
void swap_chain_present(struct swap_chain *chain, uint64_t gpu_end_ns);

#endif
