/* Keeps the thread's fast path pointed at the row that the next draw belongs to. */
#pragma once

#include "gl/intercept/thread.h"
#include "gl/state/state.h"

/* Needs a `steady_epoch`. A row of 0 means that it is not known yet. */
static inline void fips_fast_path_set_row(struct fips_gl_state *state, uint32_t row)
{
    fips_thread.draw_row = row;
    fips_thread.open_epoch = 0;
    if (!row)
        return;
    fips_thread.draw_cell = fips_slicer_enter(&state->slicer, &state->counts, row);
    if (!(state->slicer.wants | state->slicer.is_held))
        fips_thread.open_epoch = fips_thread.steady_epoch;
}

void fips_fast_path_retarget(struct fips_gl_state *state);

/* After any call that may have changed the shader, group or pass. */
static inline void fips_fast_path_follow(struct fips_gl_state *state)
{
    if (state->key_changes)
        fips_fast_path_retarget(state);
}

/* After glUseProgram. */
void fips_fast_path_use_program(struct fips_gl_state *state, GLuint name);

/* Going back to a program that has drawn in this group and pass needs no look-up. */
static inline bool fips_program_use_quickly(struct fips_gl_state *state, GLuint name)
{
    struct fips_shader_state *shaders = &state->shaders;
    const struct fips_cached_program *cached = &shaders->cache[name % FIPS_PROGRAM_CACHE_SIZE];
    if (!fips_thread.steady_epoch || shaders->feedback_active || !cached->row ||
        cached->name != name ||
        cached->generation !=
            atomic_load_explicit(&state->group->generation, memory_order_relaxed) ||
        cached->group != state->scope.groups.innermost || cached->pass != state->scope.pass)
        return false;
    state->counts.counters.program_switches += shaders->program.shader != cached->shader;
    shaders->program = (struct fips_binding){name, cached->shader};
    shaders->draw = cached->shader;
    fips_fast_path_set_row(state, cached->row);
    return true;
}
