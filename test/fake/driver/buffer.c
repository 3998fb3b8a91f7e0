/* Buffer names, and the two bindings that change what a pointer means. */
#include "driver.h"

struct buffer {
    bool was_bound;
};

void glGenBuffers(GLsizei count, GLuint *names)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; i < count; i++)
        names[i] = names_add(&context->group->buffers, allocate(sizeof(struct buffer)));
    pthread_mutex_unlock(&context->group->lock);
}

static bool has_target(const struct context *context, GLenum target)
{
    return target == GL_ARRAY_BUFFER ||
           (target == GL_PIXEL_UNPACK_BUFFER && has_version(context, 21, 30)) ||
           (target == GL_QUERY_BUFFER && has_version(context, 44, NEVER));
}

void glBindBuffer(GLenum target, GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context || !require(context, has_target(context, target), "no such target"))
        return;
    pthread_mutex_lock(&context->group->lock);
    struct buffer *buffer = names_get(&context->group->buffers, name);
    if (buffer)
        buffer->was_bound = true;
    pthread_mutex_unlock(&context->group->lock);

    if (!require(context, buffer || !name, "no such buffer"))
        return;
    if (target == GL_QUERY_BUFFER)
        context->query_buffer = name;
    if (target == GL_PIXEL_UNPACK_BUFFER)
        context->unpack_buffer = name;
}

GLboolean glIsBuffer(GLuint name)
{
    struct context *context = enter_getter(__func__, ANY_API);
    if (!context)
        return false;
    pthread_mutex_lock(&context->group->lock);
    struct buffer *buffer = names_get(&context->group->buffers, name);
    bool exists = buffer && buffer->was_bound;
    pthread_mutex_unlock(&context->group->lock);
    return exists;
}
