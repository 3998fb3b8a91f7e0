#include "null_driver.h"

static void *current;
static GLuint last_query;

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
}
void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
}
void glDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                             GLsizei instances)
{
}
void glUseProgram(GLuint program)
{
}
void glUniform4fv(GLint location, GLsizei count, const GLfloat *value)
{
}
void glBindTexture(GLenum target, GLuint texture)
{
}
void glEnable(GLenum cap)
{
}
void glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
}
void glLineWidth(GLfloat width)
{
}
void glBeginQuery(GLenum target, GLuint id)
{
}
void glEndQuery(GLenum target)
{
}
void glQueryCounter(GLuint id, GLenum target)
{
}
void glDeleteQueries(GLsizei count, const GLuint *ids)
{
}
void glGetIntegerv(GLenum name, GLint *value)
{
}
void glFinish(void)
{
}

const GLubyte *glGetString(GLenum name)
{
    return (const GLubyte *)(name == GL_VERSION      ? "2.1"
                             : name == GL_EXTENSIONS ? "GL_ARB_timer_query"
                                                     : "null");
}

GLboolean glIsProgram(GLuint program)
{
    return true;
}
void glGetProgramiv(GLuint program, GLenum name, GLint *value)
{
    *value = true;
}

void glGenQueries(GLsizei count, GLuint *ids)
{
    for (GLsizei i = 0; i < count; i++)
        ids[i] = ++last_query;
}

void glGetQueryiv(GLenum target, GLenum name, GLint *bits)
{
    *bits = 64;
}
void glGetQueryObjectuiv(GLuint id, GLenum name, GLuint *available)
{
    *available = true;
}
void glGetQueryObjectui64v(GLuint id, GLenum name, GLuint64 *ns)
{
    *ns = 1;
}

unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context)
{
    current = context;
    return true;
}

void *eglGetCurrentContext(void)
{
    return current;
}
unsigned eglSwapBuffers(void *display, void *surface)
{
    return true;
}

const struct null_calls *null_direct_calls(void)
{
#define X(name) name,
    static const struct null_calls calls = {NULL_CALLS(X)};
    return &calls;
}
