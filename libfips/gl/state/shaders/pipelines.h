/* Program pipeline objects, which belong to one context. */
#pragma once

#include "gl/intercept/context.h"

void fips_pipeline_bound(struct fips_context *context, GLuint name);
void fips_pipeline_staged(struct fips_context *context, GLuint name, GLbitfield stages,
                          GLuint program);
void fips_pipeline_labelled(struct fips_context *context, GLuint name, const char *label,
                            size_t length);
void fips_pipelines_deleted(struct fips_context *context, GLsizei count, const GLuint *names);

/* The shader that the bound pipeline amounts to, or 0. */
uint32_t fips_pipeline_shader(struct fips_context *context, bool compute);
