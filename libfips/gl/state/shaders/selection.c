#include "gl/state/shaders/selection.h"
#include "preload/process.h"

#include <string.h>

#include "gl/state/shaders/arb_programs.h"
#include "gl/state/shaders/pipelines.h"
#include "gl/state/shaders/programs.h"
#include "recorder/names.h"

void fips_binding_refresh(struct fips_context *context, struct fips_binding *binding)
{
    uint32_t shader =
        binding->name ? fips_program_shader(context, binding->name, FIPS_UNDELETED_PROGRAM) : 0;
    if (shader)
        binding->shader = shader;
}

static void ask_driver(struct fips_context *context)
{
    struct fips_shader_state *state = &context->shaders;
    state->unknown = false;
    fips_arb_programs_ask(context);
    if (!context->driver.has_programs)
        return;
    GLuint name = (GLuint)fips_driver_integer(&context->driver, GL_CURRENT_PROGRAM);
    if (name != state->program.name)
        state->program = (struct fips_binding){
            name, name ? fips_program_shader(context, name, FIPS_ANY_PROGRAM) : 0};
}

uint32_t fips_shader_select(struct fips_context *context, bool compute)
{
    struct fips_shader_state *state = &context->shaders;
    if (state->unknown && fips_context_may_ask(context))
        ask_driver(context);
    if (!state->draw)
        fips_binding_refresh(context, &state->program);

    uint32_t shader = state->program.shader;
    if (!shader && state->pipeline)
        shader = fips_pipeline_shader(context, compute);
    if (!shader && !compute)
        shader = fips_arb_shader(context);
    if (!shader)
        shader = FIPS_FIXED_FUNCTION;
    if (!compute)
        state->draw = shader;
    return shader;
}

uint32_t fips_shader_combine(struct fips_context *context, enum fips_name_kind kind,
                             const struct fips_binding *members, size_t count, const char *label)
{
    if (!count || (count == 1 && !*label))
        return count ? members[0].shader : 0;
    uint64_t key = fips_hash(fips_hash(FIPS_HASH_START, label, strlen(label)), members,
                             count * sizeof *members);
    struct fips_share_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    uint32_t shader = (uint32_t)fips_map_get(&group->combinations, key);
    if (!shader) {
        uint32_t shaders[FIPS_STAGES];
        for (size_t i = 0; i < count; i++)
            shaders[i] = members[i].shader;
        shader = fips_shader_add_combination(fips_the_recorder, kind, shaders, count, label);
        if (group->combinations.count < 2 * (size_t)FIPS_MAX_SHADERS)
            fips_map_put(&group->combinations, key, shader);
    }
    pthread_mutex_unlock(&group->lock);
    return shader;
}
