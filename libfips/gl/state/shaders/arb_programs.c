#include "gl/state/shaders/arb_programs.h"

#include "gl/state/shaders/programs.h"

static const GLenum targets[] = {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB};

/* -1 if the call has no effect now. */
static int stage_of(struct fips_gl_state *state, GLenum target)
{
    if (!state->driver.has_arb_programs || (target != targets[0] && target != targets[1]))
        return -1;
    state->shaders.uses_arb = true;
    return fips_list_lets_bind(state) ? target == targets[1] : -1;
}

/* Needs the group's lock. NULL if the name belongs to the other target. */
static struct fips_program *program_for(struct fips_gl_state *state, int stage, GLuint name)
{
    /* Each target has a default program named 0. */
    uint64_t key = name ? name : (uint64_t)targets[stage] << 32;
    struct fips_program *program =
        fips_map_object(&state->group->arb_programs, key, sizeof *program);
    if (program && !program->arb_target)
        program->arb_target = targets[stage];
    return program && program->arb_target == targets[stage] ? program : NULL;
}

void fips_arb_program_bound(struct fips_gl_state *state, GLenum target, GLuint name)
{
    int stage = stage_of(state, target);
    if (stage < 0 || state->shaders.arb_programs[stage] == name)
        return;
    pthread_mutex_lock(&state->group->lock);
    bool valid = program_for(state, stage, name);
    pthread_mutex_unlock(&state->group->lock);
    if (valid) {
        state->shaders.arb_programs[stage] = name;
        state->counts.counters.program_switches++;
        fips_shader_reselect(state);
    }
}

void fips_arb_program_enabled(struct fips_gl_state *state, GLenum target, bool on)
{
    int stage = stage_of(state, target);
    if (stage >= 0 && state->shaders.arb_enabled[stage] != on) {
        state->shaders.arb_enabled[stage] = on;
        fips_shader_reselect(state);
    }
}

void fips_arb_program_loaded(struct fips_gl_state *state, uint64_t cpu_ns, GLenum target,
                             GLuint name, const void *source, GLsizei length)
{
    int stage = stage_of(state, target);
    if (stage >= 0)
        fips_count_compile(state, stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, 1, cpu_ns);
    if (stage < 0 || !source || length < 0 || !fips_state_may_ask(state) ||
        fips_driver_integer(&state->driver, GL_PROGRAM_ERROR_POSITION_ARB) != -1)
        return;
    pthread_mutex_lock(&state->group->lock);
    struct fips_program *program =
        program_for(state, stage, name ? name : state->shaders.arb_programs[stage]);
    if (program) {
        fips_identity_free(&program->identity);
        program->identity =
            fips_identity_of_source(state, target, 1, &(const GLchar *){source}, &length);
        program->shader = 0;
    }
    pthread_mutex_unlock(&state->group->lock);
    fips_shader_reselect(state);
}

void fips_arb_programs_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    pthread_mutex_lock(&state->group->lock);
    for (GLsizei i = 0; names && i < count; i++) {
        fips_program_free((void *)fips_map_remove(&state->group->arb_programs, names[i]));
        for (int stage = 0; stage < 2; stage++)
            if (state->shaders.arb_programs[stage] == names[i])
                state->shaders.arb_programs[stage] = 0;
    }
    pthread_mutex_unlock(&state->group->lock);
    fips_shader_reselect(state);
}

void fips_arb_programs_ask(struct fips_gl_state *state)
{
    for (int stage = 0; stage < 2 && state->driver.has_arb_programs; stage++) {
        GLint name = 0;
        state->driver.GetProgramivARB(targets[stage], GL_PROGRAM_BINDING_ARB, &name);
        state->shaders.arb_programs[stage] = (GLuint)name;
        state->shaders.arb_enabled[stage] = state->driver.IsEnabled(targets[stage]);
    }
}

uint32_t fips_arb_shader(struct fips_gl_state *state)
{
    struct fips_binding members[2];
    size_t count = 0;
    for (int stage = 0; stage < 2; stage++) {
        if (!state->shaders.arb_enabled[stage])
            continue;
        GLuint name = state->shaders.arb_programs[stage];
        pthread_mutex_lock(&state->group->lock);
        struct fips_program *program = program_for(state, stage, name);
        if (program)
            members[count++] = (struct fips_binding){
                name, fips_program_publish(state->recorder, program, FIPS_NAME_ARB_PROGRAM, name)};
        pthread_mutex_unlock(&state->group->lock);
    }
    return fips_shader_combine(state, FIPS_NAME_ARB_PROGRAM, members, count, "");
}
