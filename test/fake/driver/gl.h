/* The part of GL and EGL that the fake driver has. It stands in for the system's headers, which a
 * cross-compiler may lack. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef unsigned char GLboolean, GLubyte;
typedef int GLint, GLsizei, EGLint;
typedef unsigned GLenum, GLuint, GLbitfield, EGLBoolean, EGLenum;
typedef int64_t GLint64;
typedef uint64_t GLuint64;
typedef ptrdiff_t GLintptr, GLsizeiptr;
typedef void *EGLDisplay, *EGLConfig, *EGLContext, *EGLSurface;
typedef struct fence_handle *GLsync;
typedef void (*EGLProc)(void);

enum {
    GL_POINTS = 0,
    GL_LINES = 1,
    GL_LINE_LOOP = 2,
    GL_LINE_STRIP = 3,
    GL_TRIANGLES = 4,
    GL_TRIANGLE_STRIP = 5,
    GL_TRIANGLE_FAN = 6,

    GL_CONTEXT_CORE_PROFILE_BIT = 1,
    GL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 2,
    GL_SYNC_FLUSH_COMMANDS_BIT = 1,
    GL_COLOR_BUFFER_BIT = 0x4000,

    GL_INVALID_OPERATION = 0x0502,
    GL_OUT_OF_MEMORY = 0x0505,
    GL_DEPTH_TEST = 0x0B71,
    GL_TEXTURE_2D = 0x0DE1,
    GL_COMPILE = 0x1300,
    GL_COMPILE_AND_EXECUTE = 0x1301,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_FLOAT = 0x1406,
    GL_RGB = 0x1907,
    GL_RGBA = 0x1908,
    GL_VENDOR = 0x1F00,
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_NEAREST = 0x2600,
    GL_VIEWPORT = 0x0BA2,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_CONTEXT_FLAGS = 0x821E,
    GL_DEBUG_SOURCE_APPLICATION = 0x824A,
    GL_PROGRAM_SEPARABLE = 0x8258,
    GL_PROGRAM = 0x82E2,
    GL_VERTICES_SUBMITTED = 0x82EE,
    GL_CLIPPING_OUTPUT_PRIMITIVES = 0x82F7,
    GL_QUERY_COUNTER_BITS = 0x8864,
    GL_CURRENT_QUERY = 0x8865,
    GL_QUERY_RESULT = 0x8866,
    GL_QUERY_RESULT_AVAILABLE = 0x8867,
    GL_GEOMETRY_SHADER_INVOCATIONS = 0x887F,
    GL_ARRAY_BUFFER = 0x8892,
    GL_TIME_ELAPSED = 0x88BF,
    GL_STATIC_DRAW = 0x88E4,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_SAMPLES_PASSED = 0x8914,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_VERTEX_SHADER = 0x8B31,
    GL_LINK_STATUS = 0x8B82,
    GL_ACTIVE_UNIFORMS = 0x8B86,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_FRAMEBUFFER = 0x8D40,
    GL_GEOMETRY_SHADER = 0x8DD9,
    GL_TIMESTAMP = 0x8E28,
    GL_TESS_EVALUATION_SHADER = 0x8E87,
    GL_TESS_CONTROL_SHADER = 0x8E88,
    GL_GPU_DISJOINT_EXT = 0x8FBB,
    GL_SYNC_STATUS = 0x9114,
    GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_UNSIGNALED = 0x9118,
    GL_SIGNALED = 0x9119,
    GL_ALREADY_SIGNALED = 0x911A,
    GL_TIMEOUT_EXPIRED = 0x911B,
    GL_CONDITION_SATISFIED = 0x911C,
    GL_WAIT_FAILED = 0x911D,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
    GL_QUERY_BUFFER = 0x9192,
    GL_QUERY_BUFFER_BINDING = 0x9193,
    GL_QUERY_RESULT_NO_WAIT = 0x9194,
    GL_COMPUTE_SHADER = 0x91B9,
    GL_DEPTH_WRITEMASK = 0x0B72,
    GL_STENCIL_WRITEMASK = 0x0B98,
    GL_SCISSOR_TEST = 0x0C11,
    GL_COLOR_WRITEMASK = 0x0C23,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_TEXTURE_BINDING_1D = 0x8068,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_3D = 0x806A,
    GL_COMPUTE_WORK_GROUP_SIZE = 0x8267,
    GL_TEXTURE0 = 0x84C0,
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_MAX_TEXTURE_UNITS = 0x84E2,
    GL_TEXTURE_BINDING_RECTANGLE = 0x84F6,
    GL_TEXTURE_BINDING_CUBE_MAP = 0x8514,
    GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS = 0x8B4D,
    GL_MAX_IMAGE_UNITS = 0x8F38,
    GL_DEBUG_OUTPUT = 0x92E0,

    EGL_NONE = 0x3038,
    EGL_VERSION = 0x3054,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
};

/* Query calls have a plain name on the desktop and an EXT name on GLES. */
#define FAKE_QUERY_ENTRY_POINTS(X, suffix)                                                         \
    X(void, glGenQueries##suffix, GLsizei count, GLuint *names)                                    \
    X(void, glDeleteQueries##suffix, GLsizei count, const GLuint *names)                           \
    X(GLboolean, glIsQuery##suffix, GLuint name)                                                   \
    X(void, glBeginQuery##suffix, GLenum target, GLuint name)                                      \
    X(void, glEndQuery##suffix, GLenum target)                                                     \
    X(void, glQueryCounter##suffix, GLuint name, GLenum target)                                    \
    X(void, glGetQueryiv##suffix, GLenum target, GLenum what, GLint *value)                        \
    X(void, glGetQueryObjectiv##suffix, GLuint name, GLenum what, GLint *value)                    \
    X(void, glGetQueryObjectuiv##suffix, GLuint name, GLenum what, GLuint *value)                  \
    X(void, glGetQueryObjecti64v##suffix, GLuint name, GLenum what, GLint64 *value)                \
    X(void, glGetQueryObjectui64v##suffix, GLuint name, GLenum what, GLuint64 *value)

#define FAKE_VENDOR_ENTRY_POINTS(X)                                                                \
    X(void, glGetFirstPerfQueryIdINTEL, GLuint *set)                                               \
    X(void, glGetNextPerfQueryIdINTEL, GLuint set, GLuint *next)                                   \
    X(void, glGetPerfQueryInfoINTEL, GLuint set, GLuint name_size, char *name, GLuint *data_size,  \
      GLuint *count, GLuint *instances, GLuint *capabilities)                                      \
    X(void, glGetPerfCounterInfoINTEL, GLuint set, GLuint id, GLuint name_size, char *name,        \
      GLuint description_size, char *description, GLuint *offset, GLuint *size, GLuint *kind,      \
      GLuint *type, GLuint64 *most)                                                                \
    X(void, glCreatePerfQueryINTEL, GLuint set, GLuint *handle)                                    \
    X(void, glDeletePerfQueryINTEL, GLuint handle)                                                 \
    X(void, glBeginPerfQueryINTEL, GLuint handle)                                                  \
    X(void, glEndPerfQueryINTEL, GLuint handle)                                                    \
    X(void, glGetPerfQueryDataINTEL, GLuint handle, GLuint flags, GLsizei size, void *data,        \
      GLuint *written)                                                                             \
    X(void, glGetPerfMonitorGroupsAMD, GLint *count, GLsizei room, GLuint *groups)                 \
    X(void, glGetPerfMonitorCountersAMD, GLuint group, GLint *count, GLint *most, GLsizei room,    \
      GLuint *ids)                                                                                 \
    X(void, glGetPerfMonitorGroupStringAMD, GLuint group, GLsizei size, GLsizei *length,           \
      char *name)                                                                                  \
    X(void, glGetPerfMonitorCounterStringAMD, GLuint group, GLuint id, GLsizei size,               \
      GLsizei *length, char *name)                                                                 \
    X(void, glGetPerfMonitorCounterInfoAMD, GLuint group, GLuint id, GLenum what, void *data)      \
    X(void, glGenPerfMonitorsAMD, GLsizei count, GLuint *names)                                    \
    X(void, glDeletePerfMonitorsAMD, GLsizei count, GLuint *names)                                 \
    X(void, glSelectPerfMonitorCountersAMD, GLuint name, GLboolean enable, GLuint group,           \
      GLint count, GLuint *ids)                                                                    \
    X(void, glBeginPerfMonitorAMD, GLuint name)                                                    \
    X(void, glEndPerfMonitorAMD, GLuint name)                                                      \
    X(void, glGetPerfMonitorCounterDataAMD, GLuint name, GLenum what, GLsizei size, GLuint *data,  \
      GLint *written)

#define FAKE_ENTRY_POINTS(X)                                                                       \
    X(EGLDisplay, eglGetDisplay, void *native)                                                     \
    X(EGLBoolean, eglInitialize, EGLDisplay display, EGLint *major, EGLint *minor)                 \
    X(EGLBoolean, eglBindAPI, EGLenum api)                                                         \
    X(EGLSurface, eglCreatePbufferSurface, EGLDisplay display, EGLConfig config,                   \
      const EGLint *attributes)                                                                    \
    X(EGLSurface, eglCreateWindowSurface, EGLDisplay display, EGLConfig config, uintptr_t window,  \
      const EGLint *attributes)                                                                    \
    X(EGLBoolean, eglQuerySurface, EGLDisplay display, EGLSurface surface, EGLint what,            \
      EGLint *value)                                                                               \
    X(EGLSurface, eglGetCurrentSurface, EGLint which)                                              \
    X(EGLBoolean, eglSwapInterval, EGLDisplay display, EGLint interval)                            \
    X(EGLContext, eglCreateContext, EGLDisplay display, EGLConfig config, EGLContext share,        \
      const EGLint *attributes)                                                                    \
    X(EGLBoolean, eglDestroyContext, EGLDisplay display, EGLContext handle)                        \
    X(EGLBoolean, eglMakeCurrent, EGLDisplay display, EGLSurface draw, EGLSurface read,            \
      EGLContext handle)                                                                           \
    X(EGLContext, eglGetCurrentContext, void)                                                      \
    X(EGLDisplay, eglGetCurrentDisplay, void)                                                      \
    X(EGLBoolean, eglSwapBuffers, EGLDisplay display, EGLSurface surface)                          \
    X(EGLProc, eglGetProcAddress, const char *name)                                                \
    X(GLenum, glGetError, void)                                                                    \
    X(const GLubyte *, glGetString, GLenum what)                                                   \
    X(const GLubyte *, glGetStringi, GLenum what, GLuint index)                                    \
    X(void, glGetIntegerv, GLenum what, GLint *value)                                              \
    X(void, glGetInteger64v, GLenum what, GLint64 *value)                                          \
    X(GLboolean, glIsEnabled, GLenum what)                                                         \
    X(GLuint, glCreateShader, GLenum stage)                                                        \
    X(void, glShaderSource, GLuint name, GLsizei count, const char *const *texts,                  \
      const GLint *lengths)                                                                        \
    X(void, glAttachShader, GLuint program, GLuint shader)                                         \
    X(void, glObjectLabel, GLenum kind, GLuint name, GLsizei length, const char *label)            \
    X(void, glCompileShader, GLuint name)                                                          \
    X(GLuint, glCreateProgram, void)                                                               \
    X(void, glLinkProgram, GLuint name)                                                            \
    X(void, glUseProgram, GLuint name)                                                             \
    X(void, glDeleteProgram, GLuint name)                                                          \
    X(GLboolean, glIsProgram, GLuint name)                                                         \
    X(void, glGetProgramiv, GLuint name, GLenum what, GLint *value)                                \
    X(void, glGetProgramInterfaceiv, GLuint name, GLenum interface, GLenum what, GLint *value)     \
    X(void, glGetPointerv, GLenum what, void **value)                                              \
    X(void, glDebugMessageCallback, void *callback, const void *data)                              \
    X(void, glEnable, GLenum what)                                                                 \
    X(void, glDisable, GLenum what)                                                                \
    X(void, glActiveTexture, GLenum unit)                                                          \
    X(void, glGenBuffers, GLsizei count, GLuint *names)                                            \
    X(void, glBindBuffer, GLenum target, GLuint name)                                              \
    X(GLboolean, glIsBuffer, GLuint name)                                                          \
    X(void, glGenTextures, GLsizei count, GLuint *names)                                           \
    X(void, glDeleteTextures, GLsizei count, const GLuint *names)                                  \
    X(void, glBindTexture, GLenum target, GLuint name)                                             \
    X(void, glViewport, GLint x, GLint y, GLsizei width, GLsizei height)                           \
    X(void, glGenFramebuffers, GLsizei count, GLuint *names)                                       \
    X(void, glDeleteFramebuffers, GLsizei count, const GLuint *names)                              \
    X(void, glFramebufferTexture2D, GLenum target, GLenum attachment, GLenum texture_target,       \
      GLuint texture, GLint level)                                                                 \
    X(void, glBindFramebuffer, GLenum target, GLuint name)                                         \
    X(void, glFramebufferTextureMultiviewOVR, GLenum target, GLenum attachment, GLuint texture,    \
      GLint level, GLint first_view, GLsizei views)                                                \
    X(void, glPushDebugGroup, GLenum source, GLuint id, GLsizei length, const char *message)       \
    X(void, glPopDebugGroup, void)                                                                 \
    X(void, glPushGroupMarkerEXT, GLsizei length, const char *marker)                              \
    X(void, glPopGroupMarkerEXT, void)                                                             \
    X(void, glNewList, GLuint name, GLenum mode)                                                   \
    X(void, glEndList, void)                                                                       \
    X(void, glCallList, GLuint name)                                                               \
    X(GLboolean, glIsList, GLuint name)                                                            \
    X(void, glBegin, GLenum mode)                                                                  \
    X(void, glEnd, void)                                                                           \
    X(void, glDrawArrays, GLenum mode, GLint first, GLsizei count)                                 \
    X(void, glDrawArraysInstanced, GLenum mode, GLint first, GLsizei count, GLsizei instances)     \
    X(void, glDrawElements, GLenum mode, GLsizei count, GLenum type, const void *indices)          \
    X(void, glDrawElementsInstanced, GLenum mode, GLsizei count, GLenum type, const void *indices, \
      GLsizei instances)                                                                           \
    X(void, glMultiDrawArrays, GLenum mode, const GLint *firsts, const GLsizei *counts,            \
      GLsizei draws)                                                                               \
    X(void, glClear, GLbitfield mask)                                                              \
    X(void, glBufferData, GLenum target, GLsizeiptr size, const void *data, GLenum usage)          \
    X(void, glBufferSubData, GLenum target, GLintptr offset, GLsizeiptr size, const void *data)    \
    X(void, glTexImage2D, GLenum target, GLint level, GLint internal_format, GLsizei width,        \
      GLsizei height, GLint border, GLenum format, GLenum type, const void *pixels)                \
    X(void, glTexSubImage2D, GLenum target, GLint level, GLint x, GLint y, GLsizei width,          \
      GLsizei height, GLenum format, GLenum type, const void *pixels)                              \
    X(void, glBlitFramebuffer, GLint from_x0, GLint from_y0, GLint from_x1, GLint from_y1,         \
      GLint to_x0, GLint to_y0, GLint to_x1, GLint to_y1, GLbitfield mask, GLenum filter)          \
    X(void, glDispatchCompute, GLuint x, GLuint y, GLuint z)                                       \
    X(void, glGenerateMipmap, GLenum target)                                                       \
    X(void, glReadPixels, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,          \
      GLenum type, void *pixels)                                                                   \
    X(GLsync, glFenceSync, GLenum condition, GLbitfield flags)                                     \
    X(GLenum, glClientWaitSync, GLsync sync, GLbitfield flags, GLuint64 timeout_ns)                \
    X(void, glGetSynciv, GLsync sync, GLenum what, GLsizei room, GLsizei *count, GLint *value)     \
    X(void, glWaitSync, GLsync sync, GLbitfield flags, GLuint64 timeout_ns)                        \
    X(void, glDeleteSync, GLsync sync)                                                             \
    X(void, glFlush, void)                                                                         \
    X(void, glFinish, void)                                                                        \
    FAKE_VENDOR_ENTRY_POINTS(X)                                                                    \
    FAKE_QUERY_ENTRY_POINTS(X, )                                                                   \
    FAKE_QUERY_ENTRY_POINTS(X, EXT)

#define FAKE_DECLARE(type, name, ...) type name(__VA_ARGS__);
#pragma GCC visibility push(default)
FAKE_ENTRY_POINTS(FAKE_DECLARE)
#pragma GCC visibility pop
