/* A pass is a draw framebuffer at one size: reusing one down a mip chain gives several. */
#pragma once

#include "gl/state/state.h"

/* `context_number` tells this context from the others of the process. */
void fips_passes_init(struct fips_gl_state *state, uint32_t context_number);

void fips_framebuffer_bound(struct fips_gl_state *state, GLenum target, GLuint name);
void fips_framebuffers_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names);
void fips_framebuffer_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                               size_t length);

/* Names the framebuffer by `target` unless that is 0. */
void fips_framebuffer_attach(struct fips_gl_state *state, GLenum target, GLuint name, GLenum point,
                             bool is_renderbuffer, GLuint object, GLint level);

/* Around a call that names its own framebuffer. */
void fips_pass_divert(struct fips_gl_state *state, GLuint name);
void fips_pass_resume(struct fips_gl_state *state);

/* At a swap: now and then, sees whether the window has grown. */
void fips_pass_check_window(struct fips_gl_state *state);

/* Whether draws now go to a depth attachment alone. */
bool fips_pass_lacks_colour(const struct fips_gl_state *state);

uint32_t fips_pass_select(struct fips_gl_state *state);

static inline uint32_t fips_pass_selected(struct fips_gl_state *state)
{
    return state->scope.pass ? state->scope.pass : fips_pass_select(state);
}

/* The size as the window system gives it; a width of 0 if it gives none. */
void fips_pass_set_window(struct fips_gl_state *state, uint32_t width, uint32_t height);
