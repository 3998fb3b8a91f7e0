/* Program pipeline objects, which belong to one context. */
#pragma once

#include "gl/state/state.h"

void fips_pipeline_bound(struct fips_gl_state *state, GLuint name);
void fips_pipeline_staged(struct fips_gl_state *state, GLuint name, GLbitfield stages,
                          GLuint program);
void fips_pipeline_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                            size_t length);
void fips_pipelines_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names);

/* The shader that the bound pipeline amounts to, or 0. */
uint32_t fips_pipeline_shader(struct fips_gl_state *state, bool compute);
