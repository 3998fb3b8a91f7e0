/* Display lists. A called list counts as one draw of the program in use when it starts. */
#include "driver.h"

#include <stdlib.h>

struct list {
    GLuint name;
    GLenum mode;
    struct command *commands;
    size_t length;
};

void list_free(void *list)
{
    if (list)
        free(((struct list *)list)->commands);
    free(list);
}

void dispatch(struct context *context, struct command command)
{
    if (!context)
        return;
    struct list *list = context->open_list;
    if (list) {
        list->commands = reallocate(list->commands, (list->length + 1) * sizeof command);
        list->commands[list->length++] = command;
    }
    if (!list || list->mode == GL_COMPILE_AND_EXECUTE)
        command.run(context, &command);
}

void glNewList(GLuint name, GLenum mode)
{
    struct context *context = enter(__func__, COMPAT);
    if (!context || !require(context, name && !context->open_list, "name 0, or a list is open"))
        return;
    context->open_list = allocate(sizeof(struct list));
    *context->open_list = (struct list){.name = name, .mode = mode};
}

void glEndList(void)
{
    struct context *context = enter(__func__, COMPAT);
    if (!context || !require(context, context->open_list != NULL, "no list is open"))
        return;
    pthread_mutex_lock(&context->group->lock);
    list_free(names_get(&context->group->lists, context->open_list->name));
    names_set(&context->group->lists, context->open_list->name, context->open_list);
    pthread_mutex_unlock(&context->group->lock);
    context->open_list = NULL;
}

static void run_list(struct context *context, const struct command *command)
{
    struct fake_account *outer = context->list_account;
    if (!outer) {
        context->list_account = context->program_account;
        ledger_charge(context->list_account, 1, (struct cost){0});
    }
    pthread_mutex_lock(&context->group->lock);
    const struct list *list = names_get(&context->group->lists, command->name);
    for (size_t i = 0; list && i < list->length; i++)
        list->commands[i].run(context, &list->commands[i]);
    pthread_mutex_unlock(&context->group->lock);
    context->list_account = outer;
}

void glCallList(GLuint name)
{
    dispatch(enter_anywhere(__func__, COMPAT), (struct command){.run = run_list, .name = name});
}

GLboolean glIsList(GLuint name)
{
    struct context *context = enter_getter(__func__, COMPAT);
    if (!context)
        return false;
    pthread_mutex_lock(&context->group->lock);
    bool exists = names_get(&context->group->lists, name) != NULL;
    pthread_mutex_unlock(&context->group->lock);
    return exists;
}
