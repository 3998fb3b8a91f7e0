/*
 * The shape of every wrapper. The generator expands FIPS_WRAP once per entry point.
 *
 * A call arrives at a lane (see loader/bindings.h), which notes its real function and jumps to the
 * body. The body forwards at once where it can, and otherwise jumps to the full wrapper. Each step
 * is a tail call, so the return address stays the program's.
 */
#pragma once

#include "hooks.h"
#include "window_types.h"

#define FIPS_NOINLINE __attribute__((noinline))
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

/* What each kind does before and after the real call, and whether it needs a context. */
#define FIPS_START_OP(op) fips_call_start(call, op, FIPS_CALL_PLAIN)
#define FIPS_START_DRAW(op) FIPS_START_OP(op)
#define FIPS_START_DISPATCH(op) fips_call_start(call, op, FIPS_CALL_DISPATCH)
#define FIPS_START_STATE(op)
#define FIPS_START_WINDOW(op)
#define FIPS_STOP_OP fips_call_stop(call)
#define FIPS_STOP_DRAW FIPS_STOP_OP
#define FIPS_STOP_DISPATCH FIPS_STOP_OP
#define FIPS_STOP_STATE
#define FIPS_STOP_WINDOW
#define FIPS_NEEDS_CONTEXT_OP true
#define FIPS_NEEDS_CONTEXT_DRAW true
#define FIPS_NEEDS_CONTEXT_DISPATCH true
#define FIPS_NEEDS_CONTEXT_STATE true
#define FIPS_NEEDS_CONTEXT_WINDOW false

/* A draw in an untimed frame: counts, and no lock, clock or call of ours. */
#define FIPS_FAST_DRAW(arguments, counting)                                                        \
    if (fips_fast_path_is_open()) {                                                                \
        struct fips_context *context = fips_thread.context;                                        \
        fips_thread.draw_cell->calls++;                                                            \
        FIPS_UNPACK counting;                                                                      \
        fips_thread.inside = true;                                                                 \
        real arguments;                                                                            \
        fips_thread.inside = false;                                                                \
        return;                                                                                    \
    }
#define FIPS_FAST_OP(arguments, counting)
#define FIPS_FAST_DISPATCH(arguments, counting)
#define FIPS_FAST_STATE(arguments, counting)
#define FIPS_FAST_WINDOW(arguments, counting)

#define FIPS_LANE(lane, entry, name, returns, type, parameters, arguments)                         \
    static type name##_lane##lane parameters                                                       \
    {                                                                                              \
        fips_thread.real = fips_binding(entry, lane);                                              \
        FIPS_RETURN_##returns(name##_body arguments)                                               \
    }

#define FIPS_EXPORTED(name, type, parameters)                                                      \
    __attribute__((visibility("default"), alias(#name "_lane0"))) type name parameters;
#define FIPS_HIDDEN(name, type, parameters)

#define FIPS_WRAP(kind, entry, name, visibility, returns, type, parameters, arguments, op, when,   \
                  before, counting, after)                                                         \
    static FIPS_NOINLINE type name##_full parameters                                               \
    {                                                                                              \
        const void *caller = __builtin_return_address(0);                                          \
        __typeof__(&name##_full) real = (__typeof__(real))fips_thread.real;                        \
        if (!real && !(real = (__typeof__(real))fips_binding_resolve(entry, caller)))              \
            return FIPS_NOTHING_##returns;                                                         \
        struct fips_call call[1];                                                                  \
        if (!(when) || !fips_call_enter(call, FIPS_NEEDS_CONTEXT_##kind, caller))                  \
            FIPS_RETURN_##returns(real arguments);                                                 \
        __attribute__((unused)) struct fips_context *context = call->context;                      \
        FIPS_UNPACK before;                                                                        \
        FIPS_START_##kind(op);                                                                     \
        fips_call_restore_errno(call);                                                             \
        FIPS_KEEP_##returns(type) real arguments;                                                  \
        fips_call_save_errno(call);                                                                \
        FIPS_STOP_##kind;                                                                          \
        if (call->cell) {                                                                          \
            FIPS_UNPACK counting;                                                                  \
        }                                                                                          \
        FIPS_UNPACK after;                                                                         \
        fips_call_leave(call);                                                                     \
        return FIPS_RESULT_##returns;                                                              \
    }                                                                                              \
    static FIPS_NOINLINE type name##_body parameters                                               \
    {                                                                                              \
        __typeof__(&name##_full) real = (__typeof__(real))fips_thread.real;                        \
        if (real) {                                                                                \
            if (!(when))                                                                           \
                FIPS_RETURN_##returns(real arguments);                                             \
            FIPS_FAST_##kind(arguments, counting)                                                  \
        }                                                                                          \
        FIPS_RETURN_##returns(name##_full arguments)                                               \
    }                                                                                              \
    FIPS_LANE(0, entry, name, returns, type, parameters, arguments)                                \
    FIPS_LANE(1, entry, name, returns, type, parameters, arguments)                                \
    FIPS_LANE(2, entry, name, returns, type, parameters, arguments)                                \
    FIPS_LANE(3, entry, name, returns, type, parameters, arguments)                                \
    FIPS_LANE(4, entry, name, returns, type, parameters, arguments)                                \
    FIPS_LANE(5, entry, name, returns, type, parameters, arguments)                                \
    FIPS_##visibility(name, type, parameters)

/* A switch, since a table of addresses would need relocating in every process that starts. */
#define FIPS_BEGIN_ADDRESSES                                                                       \
    fips_function fips_lane_address(int entry, int lane)                                           \
    {                                                                                              \
        switch (entry * FIPS_LANES + lane) {
#define FIPS_ADDRESS(entry, name, lane)                                                            \
    case (entry)*FIPS_LANES + (lane):                                                              \
        return (fips_function)name##_lane##lane;
#define FIPS_ADDRESSES(entry, name)                                                                \
    FIPS_ADDRESS(entry, name, 0)                                                                   \
    FIPS_ADDRESS(entry, name, 1)                                                                   \
    FIPS_ADDRESS(entry, name, 2)                                                                   \
    FIPS_ADDRESS(entry, name, 3)                                                                   \
    FIPS_ADDRESS(entry, name, 4)                                                                   \
    FIPS_ADDRESS(entry, name, 5)
#define FIPS_END_ADDRESSES                                                                         \
    }                                                                                              \
    return NULL;                                                                                   \
    }
