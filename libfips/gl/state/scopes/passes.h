/* A pass is a draw framebuffer at one size, so one that is reused down a mip chain gives several.
 */
#pragma once

#include "gl/intercept/context.h"

void fips_passes_init(struct fips_context *context);

void fips_framebuffer_bound(struct fips_context *context, GLenum target, GLuint name);
void fips_framebuffers_deleted(struct fips_context *context, GLsizei count, const GLuint *names);
void fips_framebuffer_labelled(struct fips_context *context, GLuint name, const char *label,
                               size_t length);

/* Names the framebuffer by `target` unless that is 0. */
void fips_framebuffer_attach(struct fips_context *context, GLenum target, GLuint name, GLenum point,
                             bool is_renderbuffer, GLuint object, GLint level);

/* Around a call that names its own framebuffer. */
void fips_pass_divert(struct fips_context *context, GLuint name);
void fips_pass_resume(struct fips_context *context);

/* At a swap: now and then, sees whether the window has grown. */
void fips_pass_check_window(struct fips_context *context);

uint32_t fips_pass_select(struct fips_context *context);

static inline uint32_t fips_pass_selected(struct fips_context *context)
{
    return context->scope.pass ? context->scope.pass : fips_pass_select(context);
}

static inline void fips_pass_reselect(struct fips_context *context)
{
    context->scope.pass = 0;
    fips_fast_path_close();
}

/* Just before a swap: asks the window system, for figures that are divided by the size. */
void fips_pass_measure_window(struct fips_context *context);
