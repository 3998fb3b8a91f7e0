/* A stand-in for amdgpu, as far as radeonsi and libdrm_amdgpu use it. */
#include <amdgpu_drm.h>
#include <errno.h>

#include "base/clock.h"
#include "kernel/amdgpu_info.h"
#include "kernel/amdgpu_pm4.h"
#include "kernel/amdgpu_vm.h"
#include "kernel/gpu.h"
#include "kernel/memory.h"
#include "kernel/module.h"

/* The kernel makes a submission wait while this many are unfinished, at its default setting of
 * sched_jobs. It has that limit for each context; here all contexts share it. */
enum {
    MAX_UNFINISHED = 32
};

/* Submissions are numbered from 1. A number serves as a fence. */
static uint64_t last_number;
static uint64_t end_ns_by_number[MAX_UNFINISHED];

static uint64_t end_of(uint64_t number)
{
    return number + MAX_UNFINISHED > last_number ? end_ns_by_number[number % MAX_UNFINISHED] : 0;
}

/* All contexts share the GPU's one queue, so a context is only a number. */
static int control_context(union drm_amdgpu_ctx *request)
{
    static uint32_t contexts;
    bool creates = request->in.op == AMDGPU_CTX_OP_ALLOC_CTX;
    /* To a question, zeroes say that the GPU was never reset. */
    *request = (union drm_amdgpu_ctx){0};
    if (creates)
        request->out.alloc.ctx_id = ++contexts;
    return 0;
}

static int create_buffer(union drm_amdgpu_gem_create *request)
{
    uint32_t handle = buffer_create(request->in.bo_size);
    request->out = (struct drm_amdgpu_gem_create_out){.handle = handle};
    return 0;
}

static int get_map_offset(union drm_amdgpu_gem_mmap *request)
{
    const struct buffer *buffer = buffer_find(request->in.handle);
    if (!buffer)
        return ENOENT;
    request->out.addr_ptr = buffer->offset;
    return 0;
}

/* Both waits take a time on CLOCK_MONOTONIC, and answer whether the GPU is still busy. */
static int wait_for_buffer(union drm_amdgpu_gem_wait_idle *request)
{
    const struct buffer *buffer = buffer_find(request->in.handle);
    if (!buffer)
        return ENOENT;
    bool idle = gpu_wait(buffer->busy_until_ns, request->in.timeout);
    request->out = (struct drm_amdgpu_gem_wait_idle_out){.status = !idle};
    return 0;
}

static int wait_for_submission(union drm_amdgpu_wait_cs *request)
{
    if (request->in.handle > last_number)
        return EINVAL;
    request->out.status = !gpu_wait(end_of(request->in.handle), request->in.timeout);
    return 0;
}

/* The chunks of one submission. */
struct submission {
    const struct drm_amdgpu_cs_chunk_ib *commands;
    const struct drm_amdgpu_cs_chunk_fence *user_fence;
    const struct drm_amdgpu_bo_list_in *buffers;
};

static bool read_chunks(const struct drm_amdgpu_cs_in *request, struct submission *submission)
{
    const uint64_t *addresses = (const uint64_t *)(uintptr_t)request->chunks;
    for (uint32_t i = 0; i < request->num_chunks; i++) {
        const struct drm_amdgpu_cs_chunk *chunk = (void *)(uintptr_t)addresses[i];
        const void *data = (const void *)(uintptr_t)chunk->chunk_data;
        switch (chunk->chunk_id) {
        case AMDGPU_CHUNK_ID_IB:
            submission->commands = data; /* Any before the last is a preamble that sets state. */
            break;
        case AMDGPU_CHUNK_ID_FENCE:
            submission->user_fence = data;
            break;
        case AMDGPU_CHUNK_ID_BO_HANDLES:
            submission->buffers = data;
            break;
        case AMDGPU_CHUNK_ID_DEPENDENCIES:
            break; /* With one queue, they have ended before this starts. */
        default:
            return false;
        }
    }
    return submission->commands && submission->user_fence && submission->buffers;
}

static void mark_busy(const struct drm_amdgpu_bo_list_in *list, uint64_t end_ns)
{
    const struct drm_amdgpu_bo_list_entry *entries = (void *)(uintptr_t)list->bo_info_ptr;
    for (uint32_t i = 0; i < list->bo_number; i++) {
        struct buffer *buffer = buffer_find(entries[i].bo_handle);
        if (buffer)
            buffer->busy_until_ns = end_ns;
    }
}

static int submit(union drm_amdgpu_cs *request)
{
    struct submission submission = {0};
    if (!read_chunks(&request->in, &submission))
        return UNKNOWN_REQUEST;
    const struct buffer *fence_buffer = buffer_find(submission.user_fence->handle);
    if (!fence_buffer)
        return ENOENT;
    /* radeonsi submits from one thread, so no other submission can come during this wait. */
    gpu_wait(end_ns_by_number[(last_number + 1) % MAX_UNFINISHED], NEVER);

    gpu_begin();
    amdgpu_run_packets(submission.commands->va_start,
                       submission.commands->ib_bytes / sizeof(uint32_t));
    uint64_t number = ++last_number;
    /* radeonsi polls a fence by reading this, with no system call. */
    gpu_write(fence_buffer->bytes + submission.user_fence->offset, number, sizeof(uint64_t));
    uint64_t end_ns = end_ns_by_number[number % MAX_UNFINISHED] = gpu_end();

    mark_busy(submission.buffers, end_ns);
    request->out.handle = number;
    return 0;
}

static int answer(unsigned command, void *argument)
{
    switch (command) {
    case DRM_AMDGPU_INFO:
        return amdgpu_answer_query(argument);
    case DRM_AMDGPU_CTX:
        return control_context(argument);
    case DRM_AMDGPU_GEM_CREATE:
        return create_buffer(argument);
    case DRM_AMDGPU_GEM_MMAP:
        return get_map_offset(argument);
    case DRM_AMDGPU_GEM_VA:
        return amdgpu_vm_change(argument);
    case DRM_AMDGPU_GEM_WAIT_IDLE:
        return wait_for_buffer(argument);
    case DRM_AMDGPU_WAIT_CS:
        return wait_for_submission(argument);
    case DRM_AMDGPU_CS:
        return submit(argument);
    case DRM_AMDGPU_GEM_METADATA: /* Describes a buffer to other processes. */
        return 0;
    case DRM_AMDGPU_GEM_USERPTR:
        return EINVAL;
    default:
        return UNKNOWN_REQUEST;
    }
}

const struct module amdgpu_module = {
    .mesa_driver = "radeonsi",
    .name = "amdgpu",
    .major = 3,
    .minor = 49, /* That of Linux 6.1. */
    .pci_vendor = 0x1002,
    .pci_device = VAN_GOGH_PCI_DEVICE,
    .ioctl = answer,
};
