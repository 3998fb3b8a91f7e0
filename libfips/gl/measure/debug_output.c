#include "gl/measure/debug_output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "recorder/warnings.h"

struct fips_listener {
    struct fips_gl_state *state; /* only for the context's own thread */
    struct fips_recorder *recorder;
    fips_row_finder find_row;
    struct fips_kit kit;
    bool is_listening;
    /* The program's own. */
    atomic_bool is_enabled;
    void *_Atomic callback, *_Atomic data;
};

static void hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                 const GLchar *message, const void *data)
{
    const struct fips_listener *listener = data;
    GLDEBUGPROC callback = listener->is_enabled ? (GLDEBUGPROC)(uintptr_t)listener->callback : NULL;
    if (type == GL_DEBUG_TYPE_PERFORMANCE && source != GL_DEBUG_SOURCE_APPLICATION &&
        source != GL_DEBUG_SOURCE_THIRD_PARTY) {
        int saved_errno = errno;
        fips_recorder_add_warning(listener->recorder, message, listener->find_row());
        errno = saved_errno;
    }
    if (callback)
        callback(source, type, id, severity, length, message, listener->data);
}

struct fips_listener *fips_listener_create(struct fips_gl_state *state, fips_row_finder find_row)
{
    struct fips_listener *listener = fips_pages_create(sizeof *listener);
    if (!listener || !fips_kit_load(&listener->kit, &state->driver) ||
        !listener->kit.DebugMessageCallback) {
        fips_pages_destroy(listener, sizeof *listener);
        return NULL;
    }
    listener->state = state;
    listener->recorder = state->recorder;
    listener->find_row = find_row;
    fips_listener_resume(listener);
    return listener;
}

void fips_listener_step_aside(struct fips_listener *listener)
{
    if (!listener || !listener->is_listening || !fips_state_may_time(listener->state))
        return;
    listener->is_listening = false;
    if (!listener->is_enabled)
        listener->kit.Disable(GL_DEBUG_OUTPUT);
    listener->kit.DebugMessageCallback((GLDEBUGPROC)(uintptr_t)listener->callback, listener->data);
}

void fips_listener_resume(struct fips_listener *listener)
{
    if (!listener || listener->is_listening || !fips_state_may_time(listener->state))
        return;
    const struct fips_kit *kit = &listener->kit;
    void *callback = NULL, *data = NULL;
    kit->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    kit->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &data);
    listener->callback = callback;
    listener->data = data;
    listener->is_enabled = kit->driver->IsEnabled(GL_DEBUG_OUTPUT);
    listener->is_listening = callback || !listener->is_enabled;
    if (!listener->is_listening)
        return;
    kit->DebugMessageCallback(hear, listener);
    kit->Enable(GL_DEBUG_OUTPUT);
}

/* A debug group has a filter of its own, so the program's comes back as the group is popped. Output
 * is off in an entered kit, so neither step makes a message. */
bool fips_hearing_begin(struct fips_hearing *hearing, const struct fips_kit *kit,
                        GLDEBUGPROC callback, void *data)
{
    if (!kit->DebugMessageCallback || fips_kit_integer(kit, GL_DEBUG_GROUP_STACK_DEPTH) >=
                                          fips_kit_integer(kit, GL_MAX_DEBUG_GROUP_STACK_DEPTH) - 1)
        return false;
    kit->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &hearing->callback);
    kit->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &hearing->data);
    kit->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, "fips");
    kit->DebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL,
                             GL_TRUE);
    kit->DebugMessageCallback(callback, data);
    /* Mesa's threaded drivers tell nothing to a synchronous callback. */
    if ((hearing->was_synchronous = kit->driver->IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS)))
        kit->Disable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    kit->Enable(GL_DEBUG_OUTPUT);
    return true;
}

void fips_hearing_end(const struct fips_hearing *hearing, const struct fips_kit *kit)
{
    kit->Disable(GL_DEBUG_OUTPUT);
    if (hearing->was_synchronous)
        kit->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    kit->DebugMessageCallback((GLDEBUGPROC)(uintptr_t)hearing->callback, hearing->data);
    kit->PopDebugGroup();
}
