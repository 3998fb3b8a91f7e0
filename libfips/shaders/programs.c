#include "shaders/programs.h"

#include <stdlib.h>

#include "contexts/lists.h"
#include "frames/names.h"
#include "shaders/selection.h"

static bool is_program(const struct fips_context *context, GLuint name)
{
    return name && context->driver.has_programs && fips_context_may_ask(context) &&
           context->driver.IsProgram(name);
}

static bool program_flag(const struct fips_context *context, GLuint name, GLenum flag)
{
    GLint value = 0;
    context->driver.GetProgramiv(name, flag, &value);
    return value;
}

uint32_t fips_program_publish(struct fips_context *context, struct fips_program *program,
                              enum fips_name_kind kind, GLuint name)
{
    if (!program->shader)
        program->shader = fips_shader_add(kind, name, program->hash, NULL, NULL);
    return program->shader;
}

static void ask_link_status(struct fips_context *context, GLuint name)
{
    if (!is_program(context, name))
        return;
    bool linked = program_flag(context, name, GL_LINK_STATUS);
    bool separable =
        context->driver.has_pipelines && program_flag(context, name, GL_PROGRAM_SEPARABLE);
    pthread_mutex_lock(&context->group->lock);
    struct fips_program *program =
        fips_map_object(&context->group->programs, name, sizeof *program);
    if (program) {
        program->link = linked ? FIPS_LINKED : FIPS_LINK_FAILED;
        program->separable = separable;
    }
    pthread_mutex_unlock(&context->group->lock);
}

static uint32_t look_up(struct fips_context *context, GLuint name, enum fips_program_need need)
{
    struct fips_share_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    struct fips_program *program = (void *)fips_map_get(&group->programs, name);
    if (program ? program->link == FIPS_LINK_UNKNOWN : need != FIPS_UNDELETED_PROGRAM) {
        pthread_mutex_unlock(&group->lock);
        ask_link_status(context, name);
        pthread_mutex_lock(&group->lock);
        program = (void *)fips_map_get(&group->programs, name);
    }
    uint32_t shader = 0;
    if (program && program->link == FIPS_LINKED &&
        (program->separable || need != FIPS_SEPARABLE_PROGRAM))
        shader = fips_program_publish(context, program, FIPS_NAME_PROGRAM, name);
    pthread_mutex_unlock(&group->lock);
    return shader;
}

uint32_t fips_program_shader(struct fips_context *context, GLuint name, enum fips_program_need need)
{
    struct fips_cached_program *cached = &context->shaders.cache[name % FIPS_PROGRAM_CACHE_SIZE];
    uint32_t generation = atomic_load_explicit(&context->group->generation, memory_order_relaxed);
    if (cached->name == name && cached->generation == generation && need != FIPS_SEPARABLE_PROGRAM)
        return cached->shader;
    uint32_t shader = look_up(context, name, need);
    if (shader)
        *cached = (struct fips_cached_program){name, generation, shader};
    return shader;
}

void fips_program_linked(struct fips_context *context, GLuint name)
{
    struct fips_share_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    struct fips_program *program =
        name ? fips_map_object(&group->programs, name, sizeof *program) : NULL;
    if (program)
        *program = (struct fips_program){.link = FIPS_LINK_UNKNOWN};
    group->generation++;
    pthread_mutex_unlock(&group->lock);
    fips_shader_reselect(context);
}

void fips_program_deleted(struct fips_context *context, GLuint name)
{
    if (!fips_context_may_ask(context))
        return;
    /* A relink that has not been drawn with yet must not be lost with the program. */
    if (name && name == context->shaders.program.name)
        fips_shader_selected(context, false);
    struct fips_share_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    free((void *)fips_map_remove(&group->programs, name));
    group->generation++;
    pthread_mutex_unlock(&group->lock);
}

void fips_program_used(struct fips_context *context, GLuint name)
{
    struct fips_shader_state *state = &context->shaders;
    if (!fips_list_lets_bind(context))
        return;
    context->primitive = FIPS_OUTSIDE_BEGIN;
    bool same = name == state->program.name;
    /* The call fails during transform feedback, unless that is paused. */
    if (state->feedback_active &&
        (GLuint)fips_driver_integer(&context->driver, GL_CURRENT_PROGRAM) != name)
        return;
    uint32_t shader = 0;
    if (name && !(shader = fips_program_shader(context, name,
                                               same ? FIPS_UNDELETED_PROGRAM : FIPS_ANY_PROGRAM)))
        return;
    if (same && shader == state->program.shader)
        return;
    state->program = (struct fips_binding){name, shader};
    state->draw = shader;
    context->part.counters.program_switches++;
    fips_call_retarget_draws(context);
}
