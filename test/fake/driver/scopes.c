/* Debug groups, markers, framebuffers and the viewport. They change nothing about the work. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

void glPushDebugGroup(GLenum source, GLuint id, GLsizei length, const char *message)
{
    enter(__func__, ANY_API);
}

void glPopDebugGroup(void)
{
    enter(__func__, ANY_API);
}

void glPushGroupMarkerEXT(GLsizei length, const char *marker)
{
    enter(__func__, ANY_API);
}

void glPopGroupMarkerEXT(void)
{
    enter(__func__, ANY_API);
}

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        memcpy(context->viewport, (GLint[]){x, y, width, height}, sizeof context->viewport);
}

void glGenFramebuffers(GLsizei count, GLuint *names)
{
    struct context *context = enter(__func__, ANY_API);
    for (GLsizei i = 0; context && i < count; i++)
        names[i] = names_add(&context->framebuffers, allocate(1));
}

void glDeleteFramebuffers(GLsizei count, const GLuint *names)
{
    struct context *context = enter(__func__, ANY_API);
    for (GLsizei i = 0; context && i < count; i++) {
        if (context->framebuffer == names[i])
            context->framebuffer = 0;
        free(names_take(&context->framebuffers, names[i]));
    }
}

void glBindFramebuffer(GLenum target, GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    bool draws = target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER;
    if (context && require(context, draws || target == GL_READ_FRAMEBUFFER, "no such target") &&
        draws)
        context->framebuffer = name;
}

void glFramebufferTexture2D(GLenum target, GLenum attachment, GLenum texture_target, GLuint texture,
                            GLint level)
{
    enter(__func__, ANY_API);
}

void glFramebufferTextureMultiviewOVR(GLenum target, GLenum attachment, GLuint texture, GLint level,
                                      GLint first_view, GLsizei views)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        context->multiview = views > 1;
}
