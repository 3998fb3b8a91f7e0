/* Lets one source reach GL, EGL and GLX either by linking or by looking functions up. */
#ifndef SUPPORT_GL_H
#define SUPPORT_GL_H

/* The desktop headers serve GLES too: the calls that both have are declared alike. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "check.h"
#include "loader.h"

/* CALL(glClear)(mask) is a plain call where GL is linked, and goes through loader.h elsewhere. */
#ifdef LINKED_TO_GL
#define CALL(name) name
#else
#define CALL(name) ((__typeof__(name) *)loader_find(#name))
#endif

#define CHECK_GL_ERROR(expected) CHECK(CALL(glGetError)() == (expected))

#endif
