#include "gl/state/shaders/programs.h"
#include "preload/process.h"

#include <stdlib.h>
#include <string.h>

#include "gl/intercept/lists.h"
#include "gl/state/shaders/selection.h"
#include "recorder/names.h"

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

void fips_program_free(void *object)
{
    struct fips_program *program = object;
    if (!program)
        return;
    fips_attachments_free(&program->attachments);
    fips_identity_free(&program->identity);
    free(program->label);
    free(program);
}

uint32_t fips_program_publish(struct fips_program *program, enum fips_name_kind kind, GLuint name)
{
    const struct fips_identity *identity = &program->identity;
    if (!program->shader)
        program->shader = fips_shader_add(
            fips_the_recorder,
            &(struct fips_new_name){.kind = kind,
                                    .number = name,
                                    .hash = identity->hash,
                                    .label = program->label ? program->label : identity->name,
                                    .sources = identity->sources});
    return program->shader;
}

static void book_link_time(const struct fips_call *call, GLuint name)
{
    struct fips_part *part = &call->context->part;
    /* A link and the wait for its status come one after the other. */
    uint64_t program_ns = call->cpu_ns + (part->links.program == name ? part->links.worst_ns : 0);
    fips_blame_add(&part->links, &(struct fips_blame){call->cpu_ns, program_ns, name});
    part->counters.link_ns += call->cpu_ns;
}

void fips_program_awaited(struct fips_call *call, GLuint name)
{
    fips_call_stop(call);
    book_link_time(call, name);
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
        shader = fips_program_publish(program, FIPS_NAME_PROGRAM, name);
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
        *cached =
            (struct fips_cached_program){.name = name, .generation = generation, .shader = shader};
    return shader;
}

/* Takes the group's lock. NULL for the name 0. */
static struct fips_program *lock_program(struct fips_context *context, GLuint name)
{
    pthread_mutex_lock(&context->group->lock);
    return name ? fips_map_object(&context->group->programs, name, sizeof(struct fips_program))
                : NULL;
}

void fips_program_created(struct fips_context *context, GLuint name)
{
    /* A failed call may have left something under this name. */
    pthread_mutex_lock(&context->group->lock);
    fips_program_free((void *)fips_map_remove(&context->group->programs, name));
    pthread_mutex_unlock(&context->group->lock);
}

void fips_program_labelled(struct fips_context *context, GLuint name, const char *label,
                           size_t length)
{
    struct fips_program *program = lock_program(context, name);
    if (program) {
        free(program->label);
        program->label = length ? strndup(label, length) : NULL;
        if (program->shader)
            fips_shader_relabel(fips_the_recorder, program->shader,
                                program->label ? program->label : program->identity.name);
    }
    pthread_mutex_unlock(&context->group->lock);
}

/* Without an identity, takes that of the attached shaders. */
static void begin_generation(const struct fips_call *call, GLuint name,
                             struct fips_identity *identity)
{
    struct fips_context *context = call->context;
    struct fips_program *program = lock_program(context, name);
    if (program) {
        fips_identity_free(&program->identity);
        program->identity =
            identity ? *identity : fips_identity_of_attachments(&program->attachments);
        program->link = FIPS_LINK_UNKNOWN;
        program->shader = 0;
    } else if (identity) {
        fips_identity_free(identity);
    }
    context->group->generation++;
    pthread_mutex_unlock(&context->group->lock);
    fips_shader_reselect(context);
    /* A later failed link, or a delete in another context, would hide that this one succeeded. */
    if (name && name == context->shaders.program.name && fips_context_may_ask(context))
        fips_shader_selected(context, false);
    context->part.counters.programs_linked++;
    book_link_time(call, name);
}

void fips_program_linked(const struct fips_call *call, GLuint name)
{
    begin_generation(call, name, NULL);
}

void fips_program_loaded(const struct fips_call *call, GLuint name, const void *binary,
                         GLsizei length)
{
    struct fips_identity identity = fips_identity_of_binary(binary, length);
    begin_generation(call, name, &identity);
}

void fips_program_built(const struct fips_call *call, GLuint name, GLenum type, GLsizei count,
                        const GLchar *const *strings)
{
    struct fips_identity identity = fips_identity_of_source(type, count, strings, NULL);
    fips_count_compile(call->context, type, 1, 0);
    begin_generation(call, name, &identity);
}

void fips_program_deleted(struct fips_context *context, GLuint name)
{
    if (!fips_context_may_ask(context))
        return;

    struct fips_share_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    fips_program_free((void *)fips_map_remove(&group->programs, name));
    group->generation++;
    pthread_mutex_unlock(&group->lock);
}

void fips_program_used(struct fips_context *context, GLuint name)
{
    struct fips_shader_state *state = &context->shaders;
    if (!fips_list_lets_bind(context))
        return;
    fips_context_assume_outside(context);
    bool same = name == state->program.name;
    /* The call fails during transform feedback, unless that is paused. */
    if (state->feedback_active &&
        (GLuint)fips_driver_integer(&context->driver, GL_CURRENT_PROGRAM) != name)
        return;
    uint32_t shader = 0;
    if (name && !(shader = fips_program_shader(context, name,
                                               same ? FIPS_UNDELETED_PROGRAM : FIPS_ANY_PROGRAM)))
        return;
    if (!same || shader != state->program.shader) {
        state->program = (struct fips_binding){name, shader};
        state->draw = shader;
        context->part.counters.program_switches++;
        fips_call_retarget_draws(context);
    }

    struct fips_cached_program *cached = &state->cache[name % FIPS_PROGRAM_CACHE_SIZE];
    if (name && fips_thread.steady_epoch) {
        cached->row = fips_thread.draw_row;
        cached->group = context->scope.group;
        cached->pass = context->scope.pass;
    }
}
