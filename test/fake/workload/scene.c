#include "workload.h"

#include <string.h>

EGLDisplay display(void)
{
    return eglGetDisplay(NULL);
}

static EGLSurface surface(void)
{
    return eglCreatePbufferSurface(display(), NULL, NULL);
}

EGLContext create_context(const char *api, int version, EGLContext share)
{
    bool gles = strcmp(api, "gles") == 0, core = strcmp(api, "core") == 0;
    EXPECT(gles || core || strcmp(api, "compat") == 0);
    if (!version)
        version = gles ? 32 : 46;
    EGLint profile = core ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, version / 10},
        {EGL_CONTEXT_MINOR_VERSION, version % 10},
        {gles ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK, profile},
        {EGL_NONE},
    };
    eglBindAPI(gles ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    return eglCreateContext(display(), NULL, share, (const EGLint *)attributes);
}

void make_current(EGLContext context)
{
    EGLSurface target = context ? surface() : NULL;
    EXPECT(eglMakeCurrent(display(), target, target, context));
}

GLuint create_program(void)
{
    GLuint program = glCreateProgram();
    glLinkProgram(program);
    return program;
}

GLuint create_buffer(void)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    return buffer;
}

GLint get_integer(GLenum what)
{
    GLint value = -1;
    glGetIntegerv(what, &value);
    return value;
}

void draw(uint64_t gpu_ns)
{
    fake_cost(0, gpu_ns);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_with(GLuint program, uint64_t gpu_ns)
{
    glUseProgram(program);
    draw(gpu_ns);
}

void swap(void)
{
    EXPECT(eglSwapBuffers(display(), eglGetCurrentSurface(EGL_DRAW)));
    note_frame_end();
}
