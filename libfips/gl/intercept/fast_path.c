#include "gl/intercept/fast_path.h"

#include "gl/state/shaders/programs.h"

FIPS_EACH_FRAME void fips_fast_path_retarget(struct fips_gl_state *state)
{
    if (state->key_changes & FIPS_KEY_UNKNOWN || state->by_draw)
        fips_fast_path_close();
    state->key_changes = 0;
    if (!fips_thread.steady_epoch)
        return;
    struct fips_row key = {.op = FIPS_OP_SHADER,
                           .shader = state->shaders.draw,
                           .group = state->scope.groups.innermost,
                           .pass = state->scope.pass};
    uintptr_t row = key.shader && key.pass ? fips_map_get(&state->rows, fips_row_hash(&key)) : 0;
    fips_fast_path_set_row(state, (uint32_t)row);
}

void fips_fast_path_use_program(struct fips_gl_state *state, GLuint name)
{
    if (!fips_program_used(state, name))
        return;
    fips_fast_path_follow(state);
    struct fips_cached_program *cached = &state->shaders.cache[name % FIPS_PROGRAM_CACHE_SIZE];
    if (name && fips_thread.steady_epoch) {
        cached->row = fips_thread.draw_row;
        cached->group = state->scope.groups.innermost;
        cached->pass = state->scope.pass;
    }
}
