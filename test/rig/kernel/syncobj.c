#include "kernel/syncobj.h"

#include <errno.h>

#include "base/clock.h"
#include "base/handles.h"
#include "base/util.h"
#include "kernel/gpu.h"

/* How often to look whether another thread has submitted what is awaited, which is rare. */
#define SUBMISSION_POLL_NS 100000

struct syncobj {
    uint64_t signalled_at_ns; /* NEVER until its work is submitted. */
};

static struct handles syncobjs;

int syncobj_create(struct drm_syncobj_create *request)
{
    struct syncobj *syncobj = must(malloc(sizeof(*syncobj)));
    syncobj->signalled_at_ns = request->flags & DRM_SYNCOBJ_CREATE_SIGNALED ? 0 : NEVER;
    request->handle = handles_add(&syncobjs, syncobj);
    return 0;
}

int syncobj_destroy(const struct drm_syncobj_destroy *request)
{
    struct syncobj *syncobj = handles_remove(&syncobjs, request->handle);
    int error = syncobj ? 0 : EINVAL;
    free(syncobj);
    return error;
}

int syncobj_signal_at(uint32_t handle, uint64_t end_ns)
{
    struct syncobj *syncobj = handles_find(&syncobjs, handle);
    if (!syncobj)
        return ENOENT;
    syncobj->signalled_at_ns = end_ns;
    return 0;
}

int syncobj_signal(const struct drm_syncobj_array *request)
{
    const uint32_t *handles = (const uint32_t *)(uintptr_t)request->handles;
    int error = 0;
    for (uint32_t i = 0; i < request->count_handles && !error; i++)
        error = syncobj_signal_at(handles[i], 0);
    return error;
}

/* When the last of the objects is signalled, or the first if any will do. */
static int find_end(struct drm_syncobj_wait *request, uint64_t *end_ns)
{
    const uint32_t *handles = (const uint32_t *)(uintptr_t)request->handles;
    bool needs_all = request->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL;
    *end_ns = needs_all ? 0 : NEVER;
    for (uint32_t i = 0; i < request->count_handles; i++) {
        const struct syncobj *syncobj = handles_find(&syncobjs, handles[i]);
        if (!syncobj)
            return ENOENT;
        uint64_t at_ns = syncobj->signalled_at_ns;
        if (at_ns == NEVER && !(request->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
            return EINVAL;
        if (needs_all ? at_ns > *end_ns : at_ns < *end_ns) {
            *end_ns = at_ns;
            request->first_signaled = i;
        }
    }
    return 0;
}

int syncobj_wait(struct drm_syncobj_wait *request)
{
    uint64_t deadline_ns = request->timeout_nsec > 0 ? request->timeout_nsec : 0;
    for (;;) {
        uint64_t end_ns;
        int error = find_end(request, &end_ns);
        if (error)
            return error;
        if (end_ns != NEVER || now_ns() >= deadline_ns)
            return gpu_wait(end_ns, deadline_ns) ? 0 : ETIME;
        gpu_wait(NEVER, earlier(deadline_ns, now_ns() + SUBMISSION_POLL_NS));
    }
}
