#include "surface.h"

static GLsync last_frame;

struct context surface_open(int side)
{
    last_frame = NULL; /* It belongs to another context. */
    return context_create((struct context_options){.side = side});
}

/* A pbuffer's swap does nothing. A window's flushes, and keeps the CPU at most a frame ahead. */
void surface_swap(const struct context *surface)
{
    GLsync frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (last_frame) {
        CHECK(glClientWaitSync(last_frame, 0, UINT64_MAX) != GL_WAIT_FAILED);
        glDeleteSync(last_frame);
    }
    last_frame = frame;
    context_swap(surface);
}
