/* Reads a batch of Gen9 commands, and gives the GPU those that take time or write to memory. */
#ifndef RIG_I915_BATCH_H
#define RIG_I915_BATCH_H

#include <i915_drm.h>
#include <stdint.h>

#define I915_CLOCK_HZ 12000000
#define I915_CLOCK_MASK ((UINT64_C(1) << 36) - 1)
#define I915_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

/* `objects` are the buffers that the batch may use, each with its address. */
void i915_run_batch(const struct drm_i915_gem_exec_object2 *objects, uint32_t count,
                    uint64_t start_address);

#endif
