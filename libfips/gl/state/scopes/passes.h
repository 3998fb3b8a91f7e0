/* A pass is a draw framebuffer with one image, so reusing one down a mip chain or for several
 * textures gives several. A compute shader is a pass too, and so is a texture's copying or mipmap
 * generation. */
#pragma once

#include "gl/state/scopes/framebuffers.h"

/* `context_number` tells this context from the others of the process. */
void fips_passes_init(struct fips_gl_state *state, uint32_t context_number);

/* Around a call that names its own framebuffer. */
void fips_pass_divert(struct fips_gl_state *state, GLuint name);
void fips_pass_resume(struct fips_gl_state *state);

/* At a swap: now and then, sees whether the window has grown. */
void fips_pass_check_window(struct fips_gl_state *state);

uint32_t fips_pass_select(struct fips_gl_state *state);

static inline uint32_t fips_pass_selected(struct fips_gl_state *state)
{
    return state->scope.pass ? state->scope.pass : fips_pass_select(state);
}

uint32_t fips_pass_of_dispatch(struct fips_gl_state *state, uint32_t shader);

/* Before a call that writes to a texture: the one named, or else the one bound. Sets the scope's
 * `texture_pass`, which the caller clears afterwards. Returns the texture, or 0 if that is no pass.
 */
GLuint fips_pass_begin_texture(struct fips_gl_state *state, enum fips_pass_kind kind, GLenum target,
                               GLuint name, GLint level);

/* The size as the window system gives it; a width of 0 if it gives none. */
void fips_pass_set_window(struct fips_gl_state *state, uint32_t width, uint32_t height);
