/*
 * Immediate mode and display lists. Between glBegin and glEnd our own GL calls would raise errors,
 * and while a list is open they would be recorded into it.
 */
#pragma once

#include "gl/intercept/call.h"

/* glBegin to glEnd is one draw. */
void fips_primitive_opening(const struct fips_call *call, GLenum mode);
void fips_primitive_closed(struct fips_context *context);

void fips_list_opening(struct fips_context *context, GLuint list, GLenum mode);
void fips_list_closed(struct fips_gl_state *state);

void fips_list_calling(struct fips_call *call);
void fips_list_called(struct fips_call *call);
