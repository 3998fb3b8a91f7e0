/* Debug groups, markers and framebuffers. They change nothing about the work. */
#include "driver.h"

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

void glBindFramebuffer(GLenum target, GLuint name)
{
    struct context *context = enter(__func__, ANY_API);
    if (context && require(context, target == GL_FRAMEBUFFER, "no such target"))
        context->framebuffer = name;
}

void glFramebufferTextureMultiviewOVR(GLenum target, GLenum attachment, GLuint texture, GLint level,
                                      GLint first_view, GLsizei views)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        context->multiview = views > 1;
}
