#include "gl/state/shaders/arb_programs.h"

#include "gl/intercept/lists.h"
#include "gl/state/shaders/programs.h"
#include "gl/state/shaders/selection.h"

static const GLenum targets[] = {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB};

/* -1 if the call has no effect now. */
static int stage_of(struct fips_context *context, GLenum target)
{
    if (!context->driver.has_arb_programs || (target != targets[0] && target != targets[1]))
        return -1;
    context->shaders.uses_arb = true;
    return fips_list_lets_bind(context) ? target == targets[1] : -1;
}

/* Needs the group's lock. NULL if the name belongs to the other target. */
static struct fips_program *program_for(struct fips_context *context, int stage, GLuint name)
{
    /* Each target has a default program named 0. */
    uint64_t key = name ? name : (uint64_t)targets[stage] << 32;
    struct fips_program *program =
        fips_map_object(&context->group->arb_programs, key, sizeof *program);
    if (program && !program->arb_target)
        program->arb_target = targets[stage];
    return program && program->arb_target == targets[stage] ? program : NULL;
}

void fips_arb_program_bound(struct fips_context *context, GLenum target, GLuint name)
{
    int stage = stage_of(context, target);
    if (stage < 0 || context->shaders.arb_programs[stage] == name)
        return;
    pthread_mutex_lock(&context->group->lock);
    bool valid = program_for(context, stage, name);
    pthread_mutex_unlock(&context->group->lock);
    if (valid) {
        context->shaders.arb_programs[stage] = name;
        context->part.counters.program_switches++;
        fips_shader_reselect(context);
    }
}

void fips_arb_program_enabled(struct fips_context *context, GLenum target, bool on)
{
    int stage = stage_of(context, target);
    if (stage >= 0 && context->shaders.arb_enabled[stage] != on) {
        context->shaders.arb_enabled[stage] = on;
        fips_shader_reselect(context);
    }
}

void fips_arb_program_loaded(const struct fips_call *call, GLenum target, GLuint name,
                             const void *source, GLsizei length)
{
    struct fips_context *context = call->context;
    int stage = stage_of(context, target);
    if (stage >= 0)
        fips_count_compile(context, stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, 1, call->cpu_ns);
    if (stage < 0 || !source || length < 0 || !fips_context_may_ask(context) ||
        fips_driver_integer(&context->driver, GL_PROGRAM_ERROR_POSITION_ARB) != -1)
        return;
    pthread_mutex_lock(&context->group->lock);
    struct fips_program *program =
        program_for(context, stage, name ? name : context->shaders.arb_programs[stage]);
    if (program) {
        fips_identity_free(&program->identity);
        program->identity = fips_identity_of_source(target, 1, &(const GLchar *){source}, &length);
        program->shader = 0;
    }
    pthread_mutex_unlock(&context->group->lock);
    fips_shader_reselect(context);
}

void fips_arb_programs_deleted(struct fips_context *context, GLsizei count, const GLuint *names)
{
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; names && i < count; i++) {
        fips_program_free((void *)fips_map_remove(&context->group->arb_programs, names[i]));
        for (int stage = 0; stage < 2; stage++)
            if (context->shaders.arb_programs[stage] == names[i])
                context->shaders.arb_programs[stage] = 0;
    }
    pthread_mutex_unlock(&context->group->lock);
    fips_shader_reselect(context);
}

void fips_arb_programs_ask(struct fips_context *context)
{
    for (int stage = 0; stage < 2 && context->driver.has_arb_programs; stage++) {
        GLint name = 0;
        context->driver.GetProgramivARB(targets[stage], GL_PROGRAM_BINDING_ARB, &name);
        context->shaders.arb_programs[stage] = (GLuint)name;
        context->shaders.arb_enabled[stage] = context->driver.IsEnabled(targets[stage]);
    }
}

uint32_t fips_arb_shader(struct fips_context *context)
{
    struct fips_binding members[2];
    size_t count = 0;
    for (int stage = 0; stage < 2; stage++) {
        if (!context->shaders.arb_enabled[stage])
            continue;
        GLuint name = context->shaders.arb_programs[stage];
        pthread_mutex_lock(&context->group->lock);
        struct fips_program *program = program_for(context, stage, name);
        if (program)
            members[count++] = (struct fips_binding){
                name, fips_program_publish(program, FIPS_NAME_ARB_PROGRAM, name)};
        pthread_mutex_unlock(&context->group->lock);
    }
    return fips_shader_combine(context, FIPS_NAME_ARB_PROGRAM, members, count, "");
}
