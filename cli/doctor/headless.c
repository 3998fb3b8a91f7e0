#include "doctor/headless.h"

#include <stdio.h>
#include <stdlib.h>

static EGLDisplay initialised(EGLDisplay display)
{
    return display && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static EGLDisplay open_display(void)
{
    EGLDisplay display = EGL_NO_DISPLAY;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        display = initialised(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
    EGLDeviceEXT device;
    EGLint devices = 0;
    if (!display && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(1, &device, &devices) && devices)
        display = initialised(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL));
    return display ? display : initialised(eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

static bool open_context(struct headless *headless, int size, bool es)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_NONE};
    const EGLint extent[] = {EGL_WIDTH, size, EGL_HEIGHT, size, EGL_NONE};
    const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config;
    EGLint configs = 0;
    if (!eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglChooseConfig(headless->display, wanted, &config, 1, &configs) || !configs)
        return false;
    headless->surface = eglCreatePbufferSurface(headless->display, config, extent);
    headless->context =
        eglCreateContext(headless->display, config, EGL_NO_CONTEXT, es ? es2 : NULL);
    return headless->surface && headless->context &&
           eglMakeCurrent(headless->display, headless->surface, headless->surface,
                          headless->context);
}

const char *headless_open(struct headless *headless, int size)
{
    if (!epoxy_has_egl())
        return "libEGL is not installed";
    if (!(headless->display = open_display()))
        return "EGL has no driver that works without a display";
    if (!open_context(headless, size, false) && !open_context(headless, size, true))
        return "the driver offers neither an OpenGL nor an OpenGL ES 2 context";
    headless->has_fences = epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 32 : 30);
    headless->last_frame = NULL;
    return NULL;
}

void headless_close(const struct headless *headless)
{
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(headless->display);
}

void headless_swap(struct headless *headless)
{
    GLsync frame = headless->has_fences ? glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : NULL;
    glFlush();
    if (headless->last_frame) {
        glClientWaitSync(headless->last_frame, 0, UINT64_MAX);
        glDeleteSync(headless->last_frame);
    }
    headless->last_frame = frame;
    eglSwapBuffers(headless->display, headless->surface);
}

static void attach(GLuint program, GLenum stage, const char *source)
{
    static const char *const versions[2][2] = {
        {"#version 100\nprecision highp float;\n", "#version 120\n"},
        {"#version 310 es\n", "#version 430\n"}};
    const char *parts[] = {versions[stage == GL_COMPUTE_SHADER][epoxy_is_desktop_gl()], source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint linked(GLuint program)
{
    glLinkProgram(program);
    GLint status = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    if (!status) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "the driver refused a shader: %s\n", log);
        exit(2);
    }
    return program;
}

GLuint headless_program(const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glBindAttribLocation(program, 0, "position");
    return linked(program);
}

GLuint headless_compute_program(const char *source)
{
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 43 : 31))
        return 0;
    GLuint program = glCreateProgram();
    attach(program, GL_COMPUTE_SHADER, source);
    return linked(program);
}

void headless_vertices(int count)
{
    static const float quad[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    float *positions = malloc((size_t)count * 2 * sizeof *positions);
    for (int i = 0; positions && i < count * 2; i++)
        positions[i] = quad[i % 8];
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((size_t)count * 2 * sizeof *positions), positions,
                 GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    free(positions);
}
