#include "gl/state/shaders/selection.h"

#include "gl/state/shaders/arb_programs.h"
#include "gl/state/shaders/pipelines.h"
#include "gl/state/shaders/programs.h"

static void ask_driver(struct fips_gl_state *state)
{
    struct fips_shader_state *shaders = &state->shaders;
    shaders->unknown = false;
    fips_arb_programs_ask(state);
    if (!state->driver.has_programs)
        return;
    GLuint name = (GLuint)fips_driver_integer(&state->driver, GL_CURRENT_PROGRAM);
    if (name != shaders->program.name)
        shaders->program = (struct fips_binding){
            name, name ? fips_program_shader(state, name, FIPS_ANY_PROGRAM) : 0};
}

uint32_t fips_shader_select(struct fips_gl_state *state, bool compute)
{
    struct fips_shader_state *shaders = &state->shaders;
    if (shaders->unknown && fips_state_may_ask(state))
        ask_driver(state);
    if (!shaders->draw)
        fips_binding_refresh(state, &shaders->program);

    uint32_t shader = shaders->program.shader;
    if (!shader && shaders->pipeline)
        shader = fips_pipeline_shader(state, compute);
    if (!shader && !compute)
        shader = fips_arb_shader(state);
    if (!shader)
        shader = FIPS_FIXED_FUNCTION;
    if (!compute)
        shaders->draw = shader;
    return shader;
}
