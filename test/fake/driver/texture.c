/* Texture names, and one binding: enough to tell whether an upload meets a texture in use. */
#include "driver.h"

#include <stdlib.h>

void glGenTextures(GLsizei count, GLuint *names)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; i < count; i++)
        names[i] = names_add(&context->group->textures, allocate(1));
    pthread_mutex_unlock(&context->group->lock);
}

void glDeleteTextures(GLsizei count, const GLuint *names)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; i < count; i++) {
        free(names_take(&context->group->textures, names[i]));
        if (context->texture == names[i])
            context->texture = 0;
        if (context->sampled_texture == names[i])
            context->sampled_texture = 0;
    }
    pthread_mutex_unlock(&context->group->lock);
}

void glBindTexture(GLenum target, GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context || !require(context, target == GL_TEXTURE_2D, "no such target"))
        return;
    pthread_mutex_lock(&context->group->lock);
    if (require(context, !name || names_get(&context->group->textures, name), "no such texture"))
        context->texture = name;
    pthread_mutex_unlock(&context->group->lock);
}

void glActiveTexture(GLenum unit)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        require(context, unit == GL_TEXTURE0, "no such unit");
}
