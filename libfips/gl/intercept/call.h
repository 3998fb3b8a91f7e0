/* The steps of a wrapper: enter, start, the real call, stop, leave. */
#pragma once

#include <errno.h>
#include <string.h>

#include "gl/intercept/current.h"
#include "gl/intercept/fast_path.h"

enum fips_call_kind {
    FIPS_CALL_PLAIN,
    FIPS_CALL_DISPATCH,
    FIPS_CALL_LIST,      /* legal between glBegin and glEnd, so no proof of being outside */
    FIPS_CALL_UNCOUNTED, /* only its time belongs to the op */
};

static inline void fips_call_save_errno(struct fips_call *call)
{
    call->saved_errno = *call->errno_location;
}

static inline void fips_call_restore_errno(const struct fips_call *call)
{
    *call->errno_location = call->saved_errno;
}

static inline __attribute__((always_inline)) void fips_call_leave(const struct fips_call *call)
{
    fips_call_restore_errno(call);
    fips_thread.inside = false;
    if (fips_thread.breadcrumb)
        fips_breadcrumb_turn(fips_thread.breadcrumb, false);
}

/* Tells the launcher the frame and the row, which starting a call may have changed. */
static inline __attribute__((always_inline)) void
fips_breadcrumb_place(const struct fips_call *call)
{
    if (fips_thread.breadcrumb && call->context) {
        fips_thread.breadcrumb->frame = call->context->state.slicer.plan.frame;
        fips_thread.breadcrumb->row = call->context->state.slicer.row;
    }
}

/* Tells the launcher that a call begins. Our own work for it may be what hangs. Needs a breadcrumb.
 */
static __attribute__((noinline, unused)) void fips_breadcrumb_begin(const struct fips_call *call,
                                                                    const char *name)
{
    memcpy(fips_thread.breadcrumb->name, name, FIPS_BREADCRUMB_NAME_BYTES);
    fips_breadcrumb_place(call);
    fips_breadcrumb_turn(fips_thread.breadcrumb, true);
}

/* For a call that comes while another has not returned. False if the program has left that one by
 * longjmp or an exception: then measuring resumes. */
bool fips_call_is_nested(uintptr_t frame);

/* False if the call should only be forwarded. `frame` is the wrapper's __builtin_dwarf_cfa(). */
static inline __attribute__((always_inline)) bool
fips_call_enter(struct fips_call *call, bool needs_context, const void *caller, const void *frame)
{
    if (FIPS_UNLIKELY(fips_thread.inside) && fips_call_is_nested((uintptr_t)frame))
        return false;
    fips_thread.inside = true;
    fips_thread.inside_frame = (uintptr_t)frame;
    call->errno_location = &errno;
    fips_call_save_errno(call);
    call->caller = caller;
    call->cell = NULL;
    call->cpu_ns = 0;
    call->context = fips_thread.context;
    if (needs_context && (!call->context || call->context->in_doubt)) {
        call->context = fips_context_adopt();
        if (!call->context) {
            fips_call_leave(call);
            return false;
        }
    }
    return true;
}

void fips_call_start_any(struct fips_call *call, enum fips_op op, enum fips_call_kind kind);
void fips_call_start_steady_draw(struct fips_call *call);

/* Counts the call, and opens its span if this frame is timed. */
static inline void fips_call_start(struct fips_call *call, enum fips_op op,
                                   enum fips_call_kind kind)
{
    if (op == FIPS_OP_SHADER && kind == FIPS_CALL_PLAIN && fips_thread.draw_row &&
        fips_thread.steady_epoch == fips_current_epoch())
        fips_call_start_steady_draw(call);
    else
        fips_call_start_any(call, op, kind);
}

/* Before the start of a draw, in a context that has experiments. If it is true, the caller repeats
 * the draw, for as long as fips_experiments_repeat_again says. */
bool fips_call_repeats(struct fips_call *call, GLenum mode);

void fips_call_stop_clock(struct fips_call *call);

/* Does nothing for a call that was not started. */
static inline void fips_call_stop(struct fips_call *call)
{
    if (call->cell && call->clocked)
        fips_call_stop_clock(call);
}
