/* The simulated GPU: one queue, which runs submissions in order and never overlaps them.
 *
 * The whole of a submission is scheduled when it arrives. What it writes to memory is held back,
 * and a thread makes each write when it is due. Nothing is drawn. */
#ifndef RIG_GPU_H
#define RIG_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void gpu_start(void);

/* One lock guards everything in this folder. It is held during each ioctl. */
void gpu_lock(void);
void gpu_unlock(void);

/* When the work submitted so far will have ended. Needs no lock. */
uint64_t gpu_idle_at_ns(void);

/* The rest need the lock. */

/* The GPU's clock at this moment, in ticks. */
uint64_t gpu_read_clock(uint64_t hz);

/* Waits, without the lock, until the work that ends at `end_ns` has made its writes. False if
 * `deadline_ns` comes first; one in the past makes this a poll. */
bool gpu_wait(uint64_t end_ns, uint64_t deadline_ns);

/* A submission is gpu_begin, its commands in order, and gpu_end, which returns when it will end. */
void gpu_begin(void);
void gpu_draw(uint32_t vertices, uint64_t instances);
void gpu_dispatch(uint64_t work_groups);
/* `size` is 4 or 8. */
void gpu_write(void *to, uint64_t value, size_t size);
/* Writes the bits of the clock that are in `mask`. */
void gpu_write_timestamp(void *to, uint64_t hz, uint64_t mask);
uint64_t gpu_end(void);

#endif
