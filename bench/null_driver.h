/* A driver whose calls do nothing, so that all that a call costs under fips is fips. */
#pragma once

#include <stdbool.h>

#include "gl_api.h"

/* clang-format off */
#define NULL_CALLS(X) \
    X(glDrawArrays) X(glDrawElements) X(glDrawElementsInstanced) X(glUseProgram) X(glUniform4fv) \
    X(glBindTexture) X(glEnable) X(glViewport) X(glLineWidth) X(glQueryCounter) \
    X(glGetQueryObjectui64v)
/* clang-format on */

#define X(name) __typeof__ (*(name##_function)0)(name);
NULL_CALLS(X)
#undef X

struct null_calls {
#define X(name) name##_function name;
    NULL_CALLS(X)
#undef X
};

/* The driver's own functions, which no interposer sees. */
const struct null_calls *null_direct_calls(void);

unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context);
unsigned eglSwapBuffers(void *display, void *surface);
