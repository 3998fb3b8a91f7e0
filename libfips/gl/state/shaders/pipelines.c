#include "gl/state/shaders/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

#include "gl/intercept/lists.h"
#include "gl/state/shaders/programs.h"
#include "gl/state/shaders/selection.h"

static struct fips_pipeline *pipeline_for(struct fips_context *context, GLuint name)
{
    return fips_map_object(&context->shaders.pipelines, name, sizeof(struct fips_pipeline));
}

void fips_pipeline_bound(struct fips_context *context, GLuint name)
{
    struct fips_shader_state *state = &context->shaders;
    fips_context_assume_outside(context);
    if (!context->driver.has_pipelines || !fips_context_may_ask(context) || name == state->pipeline)
        return;
    struct fips_pipeline *pipeline = (void *)fips_map_get(&state->pipelines, name);
    /* Only the driver knows whether the name was ever generated, so it is asked once. */
    if (state->feedback_active || (name && !(pipeline && pipeline->verified))) {
        if ((GLuint)fips_driver_integer(&context->driver, GL_PROGRAM_PIPELINE_BINDING) != name)
            return;
        if (name && (pipeline = pipeline_for(context, name)))
            pipeline->verified = true;
    }
    state->pipeline = name;
    context->part.counters.program_switches++;
    fips_shader_reselect(context);
}

void fips_pipeline_staged(struct fips_context *context, GLuint name, GLbitfield stages,
                          GLuint program)
{
    if (!context->driver.has_pipelines || !name || !fips_list_lets_bind(context) ||
        (stages != GL_ALL_SHADER_BITS && stages >> FIPS_STAGES))
        return;
    uint32_t shader = program ? fips_program_shader(context, program, FIPS_SEPARABLE_PROGRAM) : 0;
    struct fips_pipeline *pipeline = program && !shader ? NULL : pipeline_for(context, name);
    for (int stage = 0; pipeline && stage < FIPS_STAGES; stage++)
        if (stages & 1U << stage)
            pipeline->stages[stage] = (struct fips_binding){program, shader};
    context->part.counters.program_switches += pipeline && name == context->shaders.pipeline;
    fips_shader_reselect(context);
}

void fips_pipeline_labelled(struct fips_context *context, GLuint name, const char *label,
                            size_t length)
{
    struct fips_pipeline *pipeline = name ? pipeline_for(context, name) : NULL;
    if (pipeline)
        snprintf(pipeline->label, sizeof pipeline->label, "%.*s", (int)length, label);
    fips_shader_reselect(context);
}

void fips_pipelines_deleted(struct fips_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        free((void *)fips_map_remove(&context->shaders.pipelines, names[i]));
        if (names[i] == context->shaders.pipeline)
            context->shaders.pipeline = 0;
    }
    fips_shader_reselect(context);
}

uint32_t fips_pipeline_shader(struct fips_context *context, bool compute)
{
    struct fips_pipeline *pipeline =
        (void *)fips_map_get(&context->shaders.pipelines, context->shaders.pipeline);
    if (!pipeline)
        return 0;
    /* In the order that they run: task, mesh, vertex, tessellation, geometry, fragment. */
    static const int draw_stages[] = {7, 6, 0, 3, 4, 2, FIPS_FRAGMENT_STAGE};
    struct fips_binding members[FIPS_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < (compute ? 1 : FIPS_COUNT(draw_stages)); i++) {
        struct fips_binding *stage =
            &pipeline->stages[compute ? FIPS_COMPUTE_STAGE : draw_stages[i]];
        fips_binding_refresh(context, stage);
        bool repeated = !stage->shader;
        for (size_t earlier = 0; earlier < count; earlier++)
            repeated |= members[earlier].shader == stage->shader;
        if (!repeated)
            members[count++] = *stage;
    }
    return fips_shader_combine(context, FIPS_NAME_PIPELINE, members, count, pipeline->label);
}
