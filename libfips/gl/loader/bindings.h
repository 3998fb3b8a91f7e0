/*
 * Which real function each wrapper forwards to.
 *
 * A process can hold several functions of one name: libGL's, libGLESv2's, a bundled ANGLE's,
 * another interposer's. So each wrapper has several addresses, called lanes, and each lane forwards
 * to exactly the function that the program would have got. Lane 0 is the exported symbol.
 */
#pragma once

#include <stdatomic.h>

#include "gl/loader/lanes.h"
#include "gl/loader/symbols.h"
#include "gl_api.h"

#pragma GCC visibility push(hidden)
extern _Atomic fips_function fips_bindings[FIPS_LANES][FIPS_ENTRY_COUNT];

/* The same for the lanes that may be shortcuts, once the function has been seen to call no wrapper.
 * Only then is a jump to it safe: a layer's own GL calls must find fips_thread.inside set. */
extern _Atomic fips_function fips_plain_bindings[FIPS_ENTRY_COUNT][FIPS_SHORTCUT_LANES];

extern atomic_bool fips_is_layered[FIPS_ENTRY_COUNT]; /* it has been seen to call a wrapper */

/* The lane of a call with no hooks jumps straight to its function if that lies above this address.
 * So 0 sends only an unbound lane to its wrapper, and the highest address sends all, for an audit.
 */
extern _Atomic uintptr_t fips_audit_gate;

/* Generated. The names are sorted. */
extern const char fips_entry_names[FIPS_ENTRY_COUNT][FIPS_ENTRY_NAME_BYTES];
extern const char fips_lanes[FIPS_LANES][FIPS_ENTRY_COUNT][FIPS_LANE_BYTES];
extern const int32_t fips_shortcuts[FIPS_SHORTCUT_LANES][FIPS_ENTRY_COUNT]; /* from here, or 0 */
#pragma GCC visibility pop

static inline fips_function fips_lane_address(int entry, int lane)
{
    if (lane < FIPS_SHORTCUT_LANES && fips_shortcuts[lane][entry])
        return (fips_function)((uintptr_t)&fips_shortcuts[lane][entry] +
                               fips_shortcuts[lane][entry]);
    return (fips_function)(uintptr_t)fips_lanes[lane][entry];
}

static inline fips_function fips_binding(int entry, int lane)
{
    return atomic_load_explicit(&fips_bindings[lane][entry], memory_order_relaxed);
}

static inline fips_function fips_plain_binding(int entry, int lane)
{
    return atomic_load_explicit(&fips_plain_bindings[entry][lane], memory_order_relaxed);
}

void fips_binding_review(int entry, fips_function real, bool reentered);

/* After a call to `real` that took no shortcut. */
static inline void fips_binding_observe(int entry, fips_function real, bool reentered)
{
    if (reentered || (fips_plain_binding(entry, 0) != real && fips_plain_binding(entry, 1) != real))
        fips_binding_review(entry, real, reentered);
}

/* -1 if the name is not wrapped. */
int fips_entry_find(const char *name);

/* Binds lane 0 for a call from `caller`. Warns and returns NULL if nothing provides it. */
fips_function fips_binding_resolve(int entry, const void *caller);

/* The address to hand out in place of `real`. */
fips_function fips_binding_wrap(int entry, fips_function real);

/* dlclose, followed by forgetting the functions that went with the library. */
int fips_bindings_unload(void *handle);

/* Changes whenever a library may have been unloaded. */
static inline unsigned fips_bindings_generation(void)
{
    return atomic_load_explicit(&fips_loader.unloads, memory_order_relaxed);
}
