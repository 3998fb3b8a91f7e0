#include "gl/state/scopes/unwind.h"

#include <execinfo.h>
#include <stddef.h>

#include "gl/loader/symbols.h"
#include "gl/state/scopes/frame_rules.h"

/* DWARF's numbers for the registers. */
enum {
#if defined(__x86_64__)
    STACK_POINTER = 7,
    FRAME_POINTER = 6
#elif defined(__i386__)
    STACK_POINTER = 4,
    FRAME_POINTER = 5
#else
    STACK_POINTER = 31,
    FRAME_POINTER = 29
#endif
};

void fips_unwinder_load(struct fips_unwinder *unwinder)
{
    /* This has glibc load the library, with no trace in dlerror. It unwinds only our own frame. */
    void *frame;
    backtrace(&frame, 1);
    const struct link_map *libgcc =
        fips_object_at((void *)fips_symbol_after_us("__gcc_personality_v0", NULL));
#define FIND(member, name)                                                                         \
    (unwinder->member = (__typeof__(unwinder->member))fips_symbol_in(libgcc, name))
    if (FIND(address, "_Unwind_GetIP") && FIND(stack_pointer, "_Unwind_GetCFA") &&
        FIND(saved_register, "_Unwind_GetGR") && FIND(find_fde, "_Unwind_Find_FDE"))
        FIND(walk, "_Unwind_Backtrace");
#undef FIND
}

struct walk {
    const struct fips_unwinder *unwinder;
    void **frames;
    int count, most;
    void *described; /* the return address that `fde` and `bases` are for */
    const void *fde;
    struct fips_fde_bases bases;
};

static bool describe(struct walk *walk, void *address)
{
    if (address != walk->described)
        walk->fde = walk->unwinder->find_fde((char *)address - 1, &walk->bases);
    walk->described = address;
    return walk->fde;
}

/* Records a frame, and lets libgcc go on only if its caller has an unwind table too. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *data)
{
    struct walk *walk = data;
    const struct fips_unwinder *unwinder = walk->unwinder;
    void *address = (void *)unwinder->address(frame);
    walk->frames[walk->count++] = address;
    struct fips_frame_rules rules;
    if (walk->count == walk->most || !describe(walk, address) ||
        !fips_frame_rules_read(walk->fde, (uintptr_t)address - (uintptr_t)walk->bases.function,
                               &rules) ||
        (rules.base != STACK_POINTER && rules.base != FRAME_POINTER))
        return _URC_END_OF_STACK;
    if (rules.is_signed)
        return _URC_NO_REASON;
    uintptr_t base = rules.base == STACK_POINTER ? unwinder->stack_pointer(frame)
                                                 : unwinder->saved_register(frame, FRAME_POINTER);
    void *caller = *(void **)(base + (uintptr_t)(rules.offset + rules.return_offset));
    if (caller && describe(walk, caller))
        return _URC_NO_REASON;
    if (caller)
        walk->frames[walk->count++] = caller;
    return _URC_END_OF_STACK;
}

int fips_unwind(const struct fips_unwinder *unwinder, void **frames, int most)
{
    struct walk walk = {.unwinder = unwinder, .frames = frames, .most = most};
    if (unwinder->walk)
        unwinder->walk(visit, &walk);
    return walk.count;
}
