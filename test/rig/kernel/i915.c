/* A stand-in for i915 on a Skylake GT2 (HD Graphics 530), as far as iris uses it. */
#include <errno.h>
#include <i915_drm.h>

#include "base/clock.h"
#include "base/util.h"
#include "kernel/gpu.h"
#include "kernel/i915_batch.h"
#include "kernel/memory.h"
#include "kernel/module.h"
#include "kernel/syncobj.h"

#define SKYLAKE_GT2 0x1912
#define TIMESTAMP_REGISTER 0x2358

static int get_parameter(struct drm_i915_getparam *request)
{
    static const struct {
        int parameter, value;
    } answers[] = {
        {I915_PARAM_CHIPSET_ID, SKYLAKE_GT2},
        {I915_PARAM_REVISION, 6},
        {I915_PARAM_CS_TIMESTAMP_FREQUENCY, I915_CLOCK_HZ},
        {I915_PARAM_MMAP_GTT_VERSION, 4}, /* The first with DRM_I915_GEM_MMAP_OFFSET. */
        {I915_PARAM_HAS_CONTEXT_ISOLATION, 1},
        {I915_PARAM_SLICE_MASK, 0x1},
        {I915_PARAM_SUBSLICE_MASK, 0x7},
        {I915_PARAM_EU_TOTAL, 24},
    };
    for (size_t i = 0; i < COUNT(answers); i++) {
        if (answers[i].parameter == request->param) {
            *request->value = answers[i].value;
            return 0;
        }
    }
    return EINVAL;
}

/* All contexts share the GPU's one queue, so a context is only a number. */
static int create_context(struct drm_i915_gem_context_create *request)
{
    static uint32_t contexts;
    request->ctx_id = ++contexts;
    return 0;
}

static int get_context_parameter(struct drm_i915_gem_context_param *request)
{
    request->value = request->param == I915_CONTEXT_PARAM_GTT_SIZE ? I915_ADDRESS_MASK + 1 : 0;
    return 0;
}

static int get_aperture(struct drm_i915_gem_get_aperture *request)
{
    request->aper_size = request->aper_available_size = UINT64_C(4) << 30;
    return 0;
}

static int create_buffer(struct drm_i915_gem_create *request)
{
    request->handle = buffer_create(request->size);
    return 0;
}

static int get_map_offset(struct drm_i915_gem_mmap_offset *request)
{
    const struct buffer *buffer = buffer_find(request->handle);
    if (!buffer)
        return ENOENT;
    request->offset = buffer->offset;
    return 0;
}

static int keep_buffer(struct drm_i915_gem_madvise *request)
{
    request->retained = true;
    return 0;
}

static int poll_buffer(struct drm_i915_gem_busy *request)
{
    const struct buffer *buffer = buffer_find(request->handle);
    if (!buffer)
        return ENOENT;
    request->busy = !gpu_wait(buffer->busy_until_ns, 0);
    return 0;
}

static int wait_for_buffer(const struct drm_i915_gem_wait *request)
{
    const struct buffer *buffer = buffer_find(request->bo_handle);
    if (!buffer)
        return ENOENT;
    uint64_t deadline_ns = request->timeout_ns < 0 ? NEVER : now_ns() + request->timeout_ns;
    return gpu_wait(buffer->busy_until_ns, deadline_ns) ? 0 : ETIME;
}

static int read_register(struct drm_i915_reg_read *request)
{
    if ((request->offset & ~I915_REG_READ_8B_WA) != TIMESTAMP_REGISTER)
        return EINVAL;
    request->val = gpu_read_clock(I915_CLOCK_HZ) & I915_CLOCK_MASK;
    return 0;
}

static int execute(const struct drm_i915_gem_execbuffer2 *request)
{
    const struct drm_i915_gem_exec_object2 *objects = (void *)(uintptr_t)request->buffers_ptr;
    if (!(request->flags & I915_EXEC_BATCH_FIRST))
        return UNKNOWN_REQUEST;
    for (uint32_t i = 0; i < request->buffer_count; i++) {
        if (!buffer_find(objects[i].handle))
            return ENOENT;
    }

    gpu_begin();
    i915_run_batch(objects, request->buffer_count, objects[0].offset + request->batch_start_offset);
    uint64_t end_ns = gpu_end();

    for (uint32_t i = 0; i < request->buffer_count; i++)
        buffer_find(objects[i].handle)->busy_until_ns = end_ns;
    /* The fences are passed in these old fields. With one queue, those to wait for have passed. */
    const struct drm_i915_gem_exec_fence *fences = (void *)(uintptr_t)request->cliprects_ptr;
    int error = 0;
    for (uint32_t i = 0; i < request->num_cliprects && !error; i++) {
        if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
            error = syncobj_signal_at(fences[i].handle, end_ns);
    }
    return error;
}

static int answer(unsigned command, void *argument)
{
    switch (command) {
    case DRM_I915_GETPARAM:
        return get_parameter(argument);
    case DRM_I915_GEM_CONTEXT_CREATE:
        return create_context(argument);
    case DRM_I915_GEM_CONTEXT_GETPARAM:
        return get_context_parameter(argument);
    case DRM_I915_GEM_GET_APERTURE:
        return get_aperture(argument);
    case DRM_I915_GEM_CREATE:
        return create_buffer(argument);
    case DRM_I915_GEM_MMAP_GTT: /* Also the number of DRM_IOCTL_I915_GEM_MMAP_OFFSET. */
        return get_map_offset(argument);
    case DRM_I915_GEM_MADVISE:
        return keep_buffer(argument);
    case DRM_I915_GEM_BUSY:
        return poll_buffer(argument);
    case DRM_I915_GEM_WAIT:
        return wait_for_buffer(argument);
    case DRM_I915_REG_READ:
        return read_register(argument);
    case DRM_I915_GEM_EXECBUFFER2:
        return execute(argument);

    /* These change nothing that is simulated. Those that ask are content with their own zeroes. */
    case DRM_I915_GEM_CONTEXT_DESTROY:
    case DRM_I915_GEM_CONTEXT_SETPARAM:
    case DRM_I915_GEM_GET_TILING:
    case DRM_I915_GEM_SET_CACHING:
    case DRM_I915_GEM_SET_DOMAIN:
    case DRM_I915_GEM_SET_TILING:
    case DRM_I915_GET_RESET_STATS:
        return 0;

    /* iris does without these, as it does on an old kernel. */
    case DRM_I915_GEM_USERPTR:
    case DRM_I915_PERF_REMOVE_CONFIG:
    case DRM_I915_QUERY:
        return EINVAL;
    default:
        return UNKNOWN_REQUEST;
    }
}

const struct module i915_module = {
    .mesa_driver = "iris",
    .name = "i915",
    .major = 1,
    .minor = 6,
    .pci_vendor = 0x8086,
    .pci_device = SKYLAKE_GT2,
    .ioctl = answer,
};
