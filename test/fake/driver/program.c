/* Shader programs. Each successful link opens a new account. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct program {
    struct fake_account *account;
    bool linked, deleted;
    unsigned users;
    char label[FAKE_LABEL_SIZE];
};

static _Thread_local bool fail_next_link;

void fake_fail_next_link(void)
{
    fail_next_link = true;
}

/* Takes the share group's lock even if there is no such program. */
static struct program *lock_program(struct context *context, GLuint name)
{
    pthread_mutex_lock(&context->group->lock);
    return names_get(&context->group->programs, name);
}

static void unlock(struct context *context)
{
    pthread_mutex_unlock(&context->group->lock);
}

/* A deleted program keeps its name while any context uses it. */
static void free_if_unused(struct context *context, GLuint name, struct program *program)
{
    if (program->deleted && program->users == 0) {
        names_set(&context->group->programs, name, NULL);
        free(program);
    }
}

void program_unbind(struct context *context)
{
    struct program *program = lock_program(context, context->program);
    if (program) {
        program->users--;
        free_if_unused(context, context->program, program);
    }
    unlock(context);
}

/* Shaders are only names, well away from those of programs. */
GLuint glCreateShader(GLenum stage)
{
    static _Atomic GLuint last_name = 1 << 30;
    return enter(__func__, ANY_API) ? ++last_name : 0;
}

void glShaderSource(GLuint name, GLsizei count, const char *const *texts, const GLint *lengths)
{
    enter(__func__, ANY_API);
}

void glAttachShader(GLuint program, GLuint shader)
{
    enter(__func__, ANY_API);
}

void glCompileShader(GLuint name)
{
    if (enter(__func__, ANY_API))
        spend(FAKE_DRIVER, fake_settings()->compile_ns);
}

GLuint glCreateProgram(void)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return 0;
    pthread_mutex_lock(&context->group->lock);
    GLuint name = names_add(&context->group->programs, allocate(sizeof(struct program)));
    unlock(context);
    return name;
}

/* Where the program is in use, a failed link leaves the old code running. So does a successful one
 * in other contexts, until they use the program again. */
static void link_program(struct context *context, GLuint name, struct program *program)
{
    spend(FAKE_DRIVER, fake_settings()->compile_ns);
    program->linked = !fail_next_link;
    fail_next_link = false;
    if (!program->linked)
        return;
    program->account = ledger_open("shader", name);
    memcpy(program->account->label, program->label, sizeof program->label);
    if (context->program == name)
        context->program_account = program->account;
}

void glLinkProgram(GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    struct program *program = lock_program(context, name);
    if (program)
        link_program(context, name, program);
    require(context, program != NULL, "no such program");
    unlock(context);
}

void glObjectLabel(GLenum kind, GLuint name, GLsizei length, const char *label)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context || !require(context, kind == GL_PROGRAM, "only programs have labels here"))
        return;
    struct program *program = lock_program(context, name);
    require(context, program != NULL, "no such program");
    if (program) {
        snprintf(program->label, sizeof program->label, "%.*s", length, label ? label : "");
        if (program->account)
            memcpy(program->account->label, program->label, sizeof program->label);
    }
    unlock(context);
}

static void run_use(struct context *context, const struct command *command)
{
    struct program *program = lock_program(context, command->name);
    if (require(context, !command->name || (program && program->linked), "not a linked program")) {
        context->program_account = program ? program->account : ledger_op("shader");
        if (program)
            program->users++;
        program_unbind(context);
        context->program = command->name;
    }
    unlock(context);
}

void glUseProgram(GLuint name)
{
    dispatch(enter(__func__, ANY_API), (struct command){.run = run_use, .name = name});
}

void glDeleteProgram(GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    struct program *program = lock_program(context, name);
    require(context, program || !name, "no such program");
    if (program) {
        program->deleted = true;
        free_if_unused(context, name, program);
    }
    unlock(context);
}

GLboolean glIsProgram(GLuint name)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (!context)
        return false;
    bool exists = lock_program(context, name) != NULL;
    unlock(context);
    return exists;
}

void glGetProgramiv(GLuint name, GLenum what, GLint *value)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (!context)
        return;
    struct program *program = lock_program(context, name);
    if (program && what == GL_LINK_STATUS)
        *value = program->linked;
    else if (program && (what == GL_ACTIVE_UNIFORMS ||
                         (what == GL_PROGRAM_SEPARABLE && has_version(context, 41, 31))))
        *value = 0;
    else if (program && what == GL_COMPUTE_WORK_GROUP_SIZE && has_version(context, 43, 31))
        value[0] = value[1] = value[2] = 1;
    else
        invalid_call(__func__, "no such program or state");
    unlock(context);
}

/* No program has any block. */
void glGetProgramInterfaceiv(GLuint name, GLenum interface, GLenum what, GLint *value)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (context && require(context, has_version(context, 43, 31), "not in this version"))
        *value = 0;
}
