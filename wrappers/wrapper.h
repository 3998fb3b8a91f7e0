/*
 * The shape of every wrapper. The generator expands FIPS_WRAP once per entry point.
 *
 * A call arrives at a lane, which jumps to the full wrapper. The first lanes of a hot call are
 * shortcuts, which fall back on it. Each step is a tail call, so the return address stays the
 * program's.
 */
#pragma once

#include "hooks.h"
#include "window_types.h"

_Static_assert(FIPS_ENTRY_NAME_BYTES >= FIPS_BREADCRUMB_NAME_BYTES,
               "a breadcrumb copies that many");

#define FIPS_UNPACK(...) __VA_ARGS__

#define FIPS_KEEP_VOID(type)
#define FIPS_KEEP_VALUE(type) type result =
#define FIPS_RETURN_VOID(expression)                                                               \
    {                                                                                              \
        expression;                                                                                \
        return;                                                                                    \
    }
#define FIPS_RETURN_VALUE(expression) return expression;
#define FIPS_RESULT_VOID
#define FIPS_RESULT_VALUE result
#define FIPS_NOTHING_VOID
#define FIPS_NOTHING_VALUE 0

#define FIPS_HOOK_VARIABLES(current)                                                               \
    struct fips_context *context = (current);                                                      \
    __attribute__((unused)) struct fips_gl_state *state = context ? &context->state : NULL

/* An experiment makes the draw first, into framebuffers of its own. */
#define FIPS_REPEAT(mode, draw)                                                                    \
    if (FIPS_UNLIKELY(context->experiments) && fips_call_repeats(call, mode))                      \
        do {                                                                                       \
            draw;                                                                                  \
    } while (fips_experiments_repeat_again(context->experiments))

#define FIPS_TRACE(hook)                                                                           \
    do {                                                                                           \
        struct fips_traced *traced = fips_current_trace();                                         \
        if (traced) {                                                                              \
            int saved_errno = errno;                                                               \
            FIPS_UNPACK hook;                                                                      \
            errno = saved_errno;                                                                   \
        }                                                                                          \
    } while (0)

/* For a call that needs no hook. */
#define FIPS_PASS_ON(entry, op, returns, type, arguments, audited)                                 \
    {                                                                                              \
        if (!fips_thread.audits || fips_thread.inside)                                             \
            FIPS_RETURN_##returns(real arguments);                                                 \
        fips_audit_begin(entry, op, false);                                                        \
        FIPS_KEEP_##returns(type) real arguments;                                                  \
        fips_audit_end();                                                                          \
        FIPS_UNPACK audited;                                                                       \
        return FIPS_RESULT_##returns;                                                              \
    }

/* Calls that have no hooks at all share one wrapper for each shape of parameters. Their lanes come
 * here only in an audit, or to be bound, and pass the address of their binding. */
#define FIPS_WRAP_SHAPE(shape, returns, type, parameters, arguments)                               \
    type fips_shape_##shape parameters                                                             \
    {                                                                                              \
        _Atomic fips_function *binding = (_Atomic fips_function *)(uintptr_t)fips_thread.real;     \
        int entry = (int)((size_t)(binding - *fips_bindings) % FIPS_ENTRY_COUNT);                  \
        __typeof__(&fips_shape_##shape) real = (__typeof__(real))*binding;                         \
        if (!real &&                                                                               \
            !(real = (__typeof__(real))fips_binding_resolve(entry, __builtin_return_address(0))))  \
            return FIPS_NOTHING_##returns;                                                         \
        FIPS_PASS_ON(entry, FIPS_OP_COUNT, returns, type, arguments, ())                           \
    }

#define FIPS_WRAP(needs_context, entry, name, returns, type, parameters, arguments, stop, when,    \
                  before, counting, after, is_hot, op, audited)                                    \
    __attribute__((noinline)) type fips_full_##name parameters                                     \
    {                                                                                              \
        const void *caller = __builtin_return_address(0);                                          \
        __typeof__(&fips_full_##name) real = (__typeof__(real))fips_thread.real;                   \
        if (!real && !(real = (__typeof__(real))fips_binding_resolve(entry, caller)))              \
            return FIPS_NOTHING_##returns;                                                         \
        struct fips_call call[1];                                                                  \
        if (!(when))                                                                               \
            FIPS_PASS_ON(entry, op, returns, type, arguments, audited)                             \
        if (!fips_call_enter(call, needs_context, caller, __builtin_dwarf_cfa()))                  \
            FIPS_RETURN_##returns(real arguments);                                                 \
        FIPS_HOOK_VARIABLES(call->context);                                                        \
        if (fips_thread.breadcrumb)                                                                \
            fips_breadcrumb_begin(call, fips_entry_names[entry]);                                  \
        uint64_t laps = fips_thread.clock.laps;                                                    \
        FIPS_UNPACK before;                                                                        \
        fips_breadcrumb_place(call);                                                               \
        bool is_audited = fips_thread.audits;                                                      \
        /* A hook that has read the clock is about to clock this call itself. */                   \
        if (FIPS_UNLIKELY(is_audited))                                                             \
            fips_audit_begin(entry, op, call->cell || laps != fips_thread.clock.laps);             \
        fips_call_restore_errno(call);                                                             \
        if (is_hot)                                                                                \
            fips_thread.reentered = false;                                                         \
        FIPS_KEEP_##returns(type) real arguments;                                                  \
        fips_call_save_errno(call);                                                                \
        if (is_audited)                                                                            \
            fips_audit_end();                                                                      \
        stop;                                                                                      \
        if (FIPS_UNLIKELY(is_audited)) {                                                           \
            FIPS_UNPACK audited;                                                                   \
        }                                                                                          \
        if (is_hot)                                                                                \
            fips_binding_observe(entry, (fips_function)real, fips_thread.reentered);               \
        if (call->cell) {                                                                          \
            FIPS_UNPACK counting;                                                                  \
        }                                                                                          \
        FIPS_UNPACK after;                                                                         \
        if (needs_context)                                                                         \
            fips_fast_path_follow(state);                                                          \
        fips_call_leave(call);                                                                     \
        return FIPS_RESULT_##returns;                                                              \
    }

/* Shortcuts take no lock, read no clock and make no call of ours. They leave by a jump: coming back
 * after a driver has had the branch predictor to itself would cost as much as all the rest. */
#define FIPS_SHORTCUT(kind, lane, entry, name, returns, type, parameters, arguments, hook, next)   \
    __attribute__((flatten, aligned(64))) type fips_shortcut_##lane##_##name parameters            \
    {                                                                                              \
        __typeof__(&fips_full_##name) real = (__typeof__(real))FIPS_TARGET_##kind(entry, lane);    \
        FIPS_HOOK_VARIABLES(fips_thread.context);                                                  \
        if (__builtin_expect(real && FIPS_HANDLED_##kind(hook), 1))                                \
            FIPS_RETURN_##returns(real arguments);                                                 \
        fips_thread.real = fips_binding(entry, lane);                                              \
        FIPS_RETURN_##returns(next##_##name arguments)                                             \
    }

/* Where a plain draw's shortcuts fall back to. Under --by draw, most draws end here. */
#define FIPS_BY_DRAW(entry, name, parameters, arguments, describe, counting)                       \
    static __attribute__((noinline)) void known_draw_##name parameters                             \
    {                                                                                              \
        FIPS_HOOK_VARIABLES(fips_thread.context);                                                  \
        fips_function real = fips_thread.real;                                                     \
        bool is_plain =                                                                            \
            real == fips_plain_binding(entry, 0) || real == fips_plain_binding(entry, 1);          \
        FIPS_UNPACK describe;                                                                      \
        struct fips_cell *cell =                                                                   \
            real && is_plain && !fips_thread.inside ? fips_draw_join_untimed(context) : NULL;      \
        if (!cell)                                                                                 \
            FIPS_RETURN_VOID(fips_full_##name arguments)                                           \
        cell->calls++;                                                                             \
        FIPS_UNPACK counting;                                                                      \
        ((__typeof__(&fips_full_##name))real) arguments;                                           \
    }                                                                                              \
    static __attribute__((noinline)) void by_draw_##name parameters                                \
    {                                                                                              \
        (fips_is_by_draw() ? known_draw_##name : fips_full_##name) arguments;                      \
    }

#define FIPS_TARGET_DRAW fips_plain_binding
#define FIPS_TARGET_QUICK fips_plain_binding
#define FIPS_TARGET_WHEN fips_binding
#define FIPS_HANDLED_DRAW(counted)                                                                 \
    (fips_fast_path_is_open() && --state->slicer.calls_left > 0 && (counted) &&                    \
     (fips_thread.draw_cell->calls++, true))
#define FIPS_HANDLED_QUICK(handled)                                                                \
    (context && !(fips_thread.inside | fips_thread.audits) && (handled) &&                         \
     (fips_thread.quick_calls++, true))
#define FIPS_HANDLED_WHEN(when) (!fips_thread.audits && !(when))

#define FIPS_EXPORT_SHORTCUT(name)                                                                 \
    extern __typeof__(fips_full_##name) name                                                       \
        __attribute__((alias("fips_shortcut_0_" #name), visibility("default")));
