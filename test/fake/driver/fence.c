/* Sync objects. A handle is a name in the share group. */
#include "driver.h"

#include <stdlib.h>

struct fence {
    /* The context whose batch holds it, from whose start `signal_ns` counts. NULL once flushed. */
    const struct context *unflushed_in;
    uint64_t signal_ns;
    const struct context *unpolled_in; /* Its maker, until that calls glClientWaitSync. */
};

void fence_free(void *fence)
{
    count_add(FAKE_LIVE_FENCES, -1);
    free(fence);
}

void fences_flush(struct context *context, uint64_t batch_start_ns)
{
    if (!context->has_unflushed_fences)
        return;
    context->has_unflushed_fences = false;
    pthread_mutex_lock(&context->group->lock);
    for (GLuint name = 1; name < context->group->fences.capacity; name++) {
        struct fence *fence = names_get(&context->group->fences, name);
        if (!fence || fence->unflushed_in != context)
            continue;
        fence->unflushed_in = NULL;
        fence->signal_ns += batch_start_ns;
        if (fence->signal_ns < context->compute_done_ns)
            fence->signal_ns = context->compute_done_ns;
    }
    pthread_mutex_unlock(&context->group->lock);
}

static struct context *with_fences(struct context *context)
{
    return context && require(context, has_version(context, 32, 30), "not in this version")
               ? context
               : NULL;
}

/* Gives a copy, since another thread may delete the fence. */
static bool find(struct context *context, GLsync sync, struct fence *copy)
{
    if (!context)
        return false;
    pthread_mutex_lock(&context->group->lock);
    const struct fence *fence = names_get(&context->group->fences, (uintptr_t)sync);
    if (fence)
        *copy = *fence;
    pthread_mutex_unlock(&context->group->lock);
    return require(context, fence != NULL, "no such fence");
}

static bool is_signalled(struct fence fence)
{
    return !fence.unflushed_in && fence.signal_ns <= fake_now_ns();
}

GLsync glFenceSync(GLenum condition, GLbitfield flags)
{
    struct context *context = with_fences(enter(__func__, ANY_API));
    if (!context || !require(context, condition == GL_SYNC_GPU_COMMANDS_COMPLETE && !flags,
                             "no such condition"))
        return NULL;
    struct fence *fence = allocate(sizeof *fence);
    *fence = (struct fence){
        .unflushed_in = context, .signal_ns = context->batch_ns, .unpolled_in = context};
    context->has_unflushed_fences = true;
    count_add(FAKE_LIVE_FENCES, 1);
    pthread_mutex_lock(&context->group->lock);
    GLuint name = names_add(&context->group->fences, fence);
    pthread_mutex_unlock(&context->group->lock);
    return (GLsync)(uintptr_t)name;
}

static void note_poll(struct context *context, GLsync sync)
{
    pthread_mutex_lock(&context->group->lock);
    struct fence *fence = names_get(&context->group->fences, (uintptr_t)sync);
    if (fence && fence->unpolled_in == context)
        fence->unpolled_in = NULL;
    pthread_mutex_unlock(&context->group->lock);
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout_ns)
{
    struct context *context = with_fences(enter(__func__, ANY_API));
    struct fence fence = {0};
    if (!find(context, sync, &fence))
        return GL_WAIT_FAILED;
    note_poll(context, sync);
    if (is_signalled(fence))
        return GL_ALREADY_SIGNALED;
    if (fence.unflushed_in == context && flags & GL_SYNC_FLUSH_COMMANDS_BIT) {
        timeline_flush(context);
        find(context, sync, &fence);
    }
    if (is_signalled(fence))
        return GL_CONDITION_SATISFIED;
    if (!timeout_ns || !require(context, !fence.unflushed_in, "the fence may never be flushed"))
        return GL_TIMEOUT_EXPIRED;

    count_add(FAKE_FENCE_WAITS, 1);
    uint64_t now_ns = fake_now_ns();
    bool in_time = fence.signal_ns <= now_ns || fence.signal_ns - now_ns <= timeout_ns;
    wait_until(FAKE_GPU_WAIT, in_time ? fence.signal_ns : now_ns + timeout_ns);
    return in_time ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

/* As in iris, a context's own fence orders nothing until it has been flushed and polled. */
void glWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout_ns)
{
    struct context *context = with_fences(enter(__func__, ANY_API));
    struct fence fence = {0};
    if (!find(context, sync, &fence) ||
        !require(context, !flags && timeout_ns == UINT64_MAX, "no such flags or timeout") ||
        fence.unflushed_in || fence.unpolled_in == context)
        return;
    timeline_flush(context);
    if (context->idle_at_ns < fence.signal_ns)
        context->idle_at_ns = fence.signal_ns;
}

void glGetSynciv(GLsync sync, GLenum what, GLsizei room, GLsizei *count, GLint *value)
{
    struct context *context = with_fences(enter_getter(__func__, ANY_API));
    struct fence fence = {0};
    if (!find(context, sync, &fence) ||
        !require(context, what == GL_SYNC_STATUS && room > 0, "no such state"))
        return;
    *value = is_signalled(fence) ? GL_SIGNALED : GL_UNSIGNALED;
    if (count)
        *count = 1;
}

void glDeleteSync(GLsync sync)
{
    struct context *context = with_fences(enter(__func__, ANY_API));
    if (!context || !sync)
        return;
    pthread_mutex_lock(&context->group->lock);
    struct fence *fence = names_take(&context->group->fences, (uintptr_t)sync);
    pthread_mutex_unlock(&context->group->lock);
    if (require(context, fence != NULL, "no such fence"))
        fence_free(fence);
}
