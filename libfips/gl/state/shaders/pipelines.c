#include "gl/state/shaders/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

#include "gl/state/shaders/programs.h"

static struct fips_pipeline *pipeline_for(struct fips_gl_state *state, GLuint name)
{
    return fips_map_object(&state->shaders.pipelines, name, sizeof(struct fips_pipeline));
}

void fips_pipeline_bound(struct fips_gl_state *state, GLuint name)
{
    struct fips_shader_state *shaders = &state->shaders;
    fips_state_assume_outside(state);
    if (!state->driver.has_pipelines || !fips_state_may_ask(state) || name == shaders->pipeline)
        return;
    struct fips_pipeline *pipeline = (void *)fips_map_get(&shaders->pipelines, name);
    /* Only the driver knows whether the name was ever generated, so it is asked once. */
    if (shaders->feedback_active || (name && !(pipeline && pipeline->verified))) {
        if ((GLuint)fips_driver_integer(&state->driver, GL_PROGRAM_PIPELINE_BINDING) != name)
            return;
        if (name && (pipeline = pipeline_for(state, name)))
            pipeline->verified = true;
    }
    shaders->pipeline = name;
    state->counts.counters.program_switches++;
    fips_shader_reselect(state);
}

void fips_pipeline_staged(struct fips_gl_state *state, GLuint name, GLbitfield stages,
                          GLuint program)
{
    if (!state->driver.has_pipelines || !name || !fips_list_lets_bind(state) ||
        (stages != GL_ALL_SHADER_BITS && stages >> FIPS_STAGES))
        return;
    uint32_t shader = program ? fips_program_shader(state, program, FIPS_SEPARABLE_PROGRAM) : 0;
    struct fips_pipeline *pipeline = program && !shader ? NULL : pipeline_for(state, name);
    for (int stage = 0; pipeline && stage < FIPS_STAGES; stage++)
        if (stages & 1U << stage)
            pipeline->stages[stage] = (struct fips_binding){program, shader};
    state->counts.counters.program_switches += pipeline && name == state->shaders.pipeline;
    fips_shader_reselect(state);
}

void fips_pipeline_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                            size_t length)
{
    struct fips_pipeline *pipeline = name ? pipeline_for(state, name) : NULL;
    if (pipeline)
        snprintf(pipeline->label, sizeof pipeline->label, "%.*s", (int)length, label);
    fips_shader_reselect(state);
}

void fips_pipelines_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        free((void *)fips_map_remove(&state->shaders.pipelines, names[i]));
        if (names[i] == state->shaders.pipeline)
            state->shaders.pipeline = 0;
    }
    fips_shader_reselect(state);
}

uint32_t fips_pipeline_shader(struct fips_gl_state *state, bool compute)
{
    struct fips_pipeline *pipeline =
        (void *)fips_map_get(&state->shaders.pipelines, state->shaders.pipeline);
    if (!pipeline)
        return 0;
    /* In the order that they run: task, mesh, vertex, tessellation, geometry, fragment. */
    static const int draw_stages[] = {7, 6, 0, 3, 4, 2, FIPS_FRAGMENT_STAGE};
    struct fips_binding members[FIPS_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < (compute ? 1 : FIPS_COUNT(draw_stages)); i++) {
        struct fips_binding *stage =
            &pipeline->stages[compute ? FIPS_COMPUTE_STAGE : draw_stages[i]];
        fips_binding_refresh(state, stage);
        bool repeated = !stage->shader;
        for (size_t earlier = 0; earlier < count; earlier++)
            repeated |= members[earlier].shader == stage->shader;
        if (!repeated)
            members[count++] = *stage;
    }
    return fips_shader_combine(state, FIPS_NAME_PIPELINE, members, count, pipeline->label);
}
