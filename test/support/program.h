/* Shader programs for the current context. */
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include "context.h"
#include "gl.h"

/* Compiles `source` as one stage of `program`. */
void program_attach(GLuint program, GLenum stage, const char *source);

bool program_link(GLuint program);

/* Links a program of the two sources, and puts it to use. */
GLuint program_use(const char *vertex, const char *fragment);

/* A linked program that takes positions from attribute 0 and paints a GLSL vec4 expression. */
GLuint program_create(enum api api, const char *color);

#endif
