/* Query objects, behind both sets of entry points. A NULL context means that the call was already
 * found invalid. */
#pragma once

#include "driver.h"

void query_generate(struct context *context, GLsizei count, GLuint *names);
void query_delete(struct context *context, GLsizei count, const GLuint *names);
bool query_exists(struct context *context, GLuint name);
void query_begin(struct context *context, GLenum target, GLuint name);
void query_end(struct context *context, GLenum target);
void query_stamp(struct context *context, GLenum target, GLuint name);
void query_describe_target(struct context *context, GLenum target, GLenum what, GLint *value);

/* Returns whether there is a value to store. It is clamped to `most`. */
bool query_read(struct context *context, GLuint name, GLenum what, uint64_t most, uint64_t *value);
