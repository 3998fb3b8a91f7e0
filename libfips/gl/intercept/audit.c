#include "gl/intercept/audit.h"

#include <errno.h>

#include "base/clock.h"
#include "gl/intercept/context.h"
#include "gl/loader/bindings.h"
#include "recorder/names.h"

/* Clocking a call takes ten times as long as glVertex does. So once a quick function has been
 * called this often in a frame, only one in so many of its calls is clocked. Those come in bursts
 * at random: a lone one finds the branches mispredicted, and reads 15 ns too long. */
enum {
    CLOCKED_CALLS = 64,
    CLOCKED_CALLS_FOR_WAITS = 16384,
    THINNING = 16,
    BURST_CALLS = 64,
    QUICK_CALL_NS = 1000
};

struct fips_audited_function {
    struct fips_cpu_cell cell; /* its `id` lasts; the rest is of this frame */
    enum fips_op op;
    bool is_known, clears_repeats;
    double ns; /* the laps less their own cost; it can fall, and cell.ns is its highest so far */
    uint64_t last_wait_ns;
};

struct fips_audit {
    uint64_t thinned_calls;
    bool is_in_burst;
    double empty_lap_ns, empty_laps;
    size_t used_count;
    uint16_t used[FIPS_ENTRY_COUNT];
    struct fips_audited_function functions[FIPS_ENTRY_COUNT];
};

void fips_audit_suspend(bool is_suspended)
{
    fips_thread.audits = !is_suspended;
    atomic_store_explicit(&fips_audit_gate, is_suspended ? 0 : UINTPTR_MAX, memory_order_relaxed);
}

FIPS_EACH_FRAME void fips_audit_follow(const struct fips_plan *plan)
{
    if (plan->audits || fips_thread.audits || fips_audit_gate)
        fips_audit_suspend(!plan->audits);
    fips_thread_clock_sharpen(&fips_thread.clock, plan->lists_calls);
}

static __attribute__((noinline)) struct fips_audit *create(struct fips_recorder *recorder)
{
    int saved_errno = errno;
    struct fips_audit *audit = fips_pages_create(sizeof *audit);
    if (audit)
        audit->empty_lap_ns = (double)fips_recorder_setup(recorder)->clock_cost_ns;
    errno = saved_errno;
    return audit;
}

static __attribute__((noinline)) void meet(struct fips_audit *audit, int entry, enum fips_op op)
{
    struct fips_audited_function *function = &audit->functions[entry];
    audit->used[audit->used_count++] = (uint16_t)entry;
    if (!function->is_known)
        function->clears_repeats = fips_call_outdates_repeats(fips_entry_names[entry]);
    function->is_known = true;
    function->op = op;
}

/* What a lap costs changes with the machine's load, so each burst measures it. A clock may tick as
 * coarsely as that, so it takes a mean of many. */
static __attribute__((noinline)) void choose_burst(struct fips_audit *audit)
{
    const double most_laps = 128;
    uint64_t burst = audit->thinned_calls / BURST_CALLS;
    if (!(audit->is_in_burst = fips_hash_word(0, burst / THINNING) % THINNING == burst % THINNING))
        return;
    fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_PROGRAM);
    for (int i = 0; i < BURST_CALLS / 4; i++) {
        double ns = (double)fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_PROGRAM).run_ns;
        audit->empty_laps = FIPS_MIN(audit->empty_laps + 1, most_laps);
        audit->empty_lap_ns +=
            (FIPS_MIN(ns, 2 * audit->empty_lap_ns + 50) - audit->empty_lap_ns) / audit->empty_laps;
    }
}

void fips_audit_begin(int entry, enum fips_op op, bool is_clocked)
{
    struct fips_context *context = fips_thread.context;
    fips_thread.audited = NULL;
    /* A thread that does not end frames may learn late that the audited one is over. */
    if (!(fips_current_epoch() & FIPS_EPOCH_AUDITED))
        fips_thread.audits = false;
    if (!fips_thread.audits || !context || context->owner != &fips_thread ||
        (!context->audit && !(context->audit = create(context->state.recorder))))
        return;
    struct fips_audit *audit = context->audit;
    struct fips_audited_function *function = &audit->functions[entry];
    uint64_t count = function->cell.count++;
    if (!count)
        meet(audit, entry, op);
    if (function->clears_repeats)
        fips_repeats_clear(&context->repeats);
    context->state.counts.costs.counted_calls += !is_clocked;
    /* Where a whole primitive is clocked, glEnd gets its time. */
    is_clocked |= context->state.primitive == FIPS_INSIDE_BEGIN && context->immediate.clocked;
    bool is_thinned =
        !is_clocked && function->cell.ns + function->cell.wait_ns < count * QUICK_CALL_NS &&
        count >= (context->state.slicer.plan.seeks_waits ? CLOCKED_CALLS_FOR_WAITS : CLOCKED_CALLS);
    if (is_thinned && audit->thinned_calls++ % BURST_CALLS == 0)
        choose_burst(audit);
    if (is_thinned && !audit->is_in_burst)
        return;
    fips_thread.audited = function;
    fips_thread.audit_weight = is_clocked ? 0 : is_thinned ? THINNING : 1;
    if (!is_clocked)
        fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_PROGRAM);
}

/* Returns the running time that the lap stands for. One that was long among quick ones, as by an
 * interrupt, stands only for itself. Laps that read too short make up for others. */
static uint64_t add_lap(struct fips_lap lap, uint32_t weight)
{
    struct fips_audited_function *function = fips_thread.audited;
    double own_ns = (double)lap.run_ns - fips_thread.context->audit->empty_lap_ns;
    function->ns += own_ns + (weight - 1) * FIPS_MIN(own_ns, 2.0 * QUICK_CALL_NS);
    uint64_t ns = fips_minus_or_zero((uint64_t)FIPS_MAX(function->ns, 0), function->cell.ns);
    function->cell.ns += ns;
    function->cell.waits += lap.wait_ns > 0;
    function->cell.wait_ns += function->last_wait_ns = lap.wait_ns;
    fips_thread.audited = NULL;
    return ns;
}

void fips_audit_add_lap(struct fips_lap lap)
{
    add_lap(lap, 1);
}

void fips_audit_end(void)
{
    if (!fips_thread.audited || !fips_thread.audit_weight)
        return;
    struct fips_lap lap = fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_STATE_CALL);
    if (lap.wait_ns)
        fips_thread_clock_note_long_call(&fips_thread.clock, lap, 0);
    struct fips_gl_state *state = &fips_thread.context->state;
    uint64_t ns = add_lap(lap, fips_thread.audit_weight);
    state->counts.costs.audited_calls++;
    state->counts.costs.audited_wait_ns += lap.wait_ns;
    /* From glBegin to glEnd is one draw, whose time the account has already. */
    if (state->primitive != FIPS_INSIDE_BEGIN)
        fips_thread.clock.time.state_calls_ns += ns;
}

/* NULL unless the frame's record will list the call that has just returned. */
static struct fips_audited_function *listed_function(int entry)
{
    const struct fips_context *context = fips_thread.context;
    return fips_thread.audits && context && context->audit &&
                   context->state.slicer.plan.lists_calls &&
                   context->audit->functions[entry].cell.count
               ? &context->audit->functions[entry]
               : NULL;
}

void fips_audit_set(int entry, struct fips_state_key key, const void *value, size_t bytes)
{
    struct fips_audited_function *function = listed_function(entry);
    struct fips_context *context = fips_thread.context;
    if (!function || context->state.list_mode == GL_COMPILE)
        return;
    int saved_errno = errno;
    enum fips_change change =
        fips_repeats_see(&context->repeats, &context->state, key, entry, value, bytes);
    errno = saved_errno;
    function->cell.compared += change != FIPS_CHANGE_UNKNOWN;
    function->cell.repeats += change == FIPS_CHANGE_NONE;
}

void fips_audit_touch(int entry, GLenum target, GLuint name)
{
    struct fips_audited_function *function = listed_function(entry);
    if (!function || !function->last_wait_ns)
        return;
    if (!name)
        name = fips_bound_object(&fips_thread.context->state,
                                 fips_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target);
    fips_cpu_cell_vote(&function->cell, name, function->last_wait_ns);
    function->last_wait_ns = 0;
}

void fips_audit_hand_over(struct fips_audit *audit, struct fips_recorder *recorder)
{
    fips_thread.audited = NULL;
    for (; audit->used_count; audit->used_count--) {
        int entry = audit->used[audit->used_count - 1];
        struct fips_audited_function *function = &audit->functions[entry];
        struct fips_cpu_cell *cell = &function->cell;
        if (!cell->id)
            cell->id =
                fips_name_find(recorder,
                               &(struct fips_new_name){.kind = FIPS_NAME_GL_FUNCTION,
                                                       .label = fips_entry_names[entry],
                                                       .detail = fips_op_words[function->op]},
                               0);
        /* A capture has no lead, so each frame votes with all its waits. */
        cell->object = fips_cpu_cell_object(cell);
        cell->object_lead_ns = cell->wait_ns;
        if (cell->id)
            fips_recorder_add_cpu_cell(recorder, cell);
        *cell = (struct fips_cpu_cell){.id = cell->id};
        function->ns = 0;
    }
}

void fips_audit_destroy(struct fips_audit *audit)
{
    fips_pages_destroy(audit, sizeof *audit);
}
