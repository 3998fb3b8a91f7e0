/* A shadow of the context's framebuffers: which are bound, and what is attached to them. */
#pragma once

#include "gl/state/state.h"

enum {
    FIPS_COLOUR_POINTS = 8,
    FIPS_DEPTH_POINT = FIPS_COLOUR_POINTS,
    FIPS_STENCIL_POINT,
    FIPS_ATTACHMENT_POINTS,
    FIPS_MOST_FRAMEBUFFER_USES = 32,
    FIPS_ALL_LAYERS = -1
};

struct fips_attachment {
    GLuint object;
    GLint level, layer; /* or the cube face */
    bool is_renderbuffer;
};

struct fips_framebuffer {
    bool verified;
    uint32_t pass, generation; /* the pass holds while no render target has been resized */
    char label[FIPS_MAX_LABEL_BYTES + 1];
    struct fips_attachment attachments[FIPS_ATTACHMENT_POINTS];
    uint8_t draw_points[FIPS_COLOUR_POINTS], read_point; /* FIPS_ATTACHMENT_POINTS for none */

    /* The images that it has drawn to in one frame (passes.c). */
    uint64_t used_in_frame;
    size_t use_count;
    struct fips_framebuffer_use {
        uint32_t size[2];
        GLuint image;
    } uses[FIPS_MOST_FRAMEBUFFER_USES];
};

/* Made if need be. NULL when out of memory. */
struct fips_framebuffer *fips_framebuffer_for(struct fips_gl_state *state, GLuint name);

/* Its pass, or 0 if that has to be worked out again. Accepts NULL, as the next does. */
static inline uint32_t fips_framebuffer_known_pass(const struct fips_gl_state *state,
                                                   const struct fips_framebuffer *framebuffer)
{
    return framebuffer && framebuffer->generation == state->group->render_target_generation
               ? framebuffer->pass
               : 0;
}

void fips_framebuffer_changed(struct fips_gl_state *state, struct fips_framebuffer *framebuffer);

void fips_framebuffer_bound(struct fips_gl_state *state, GLenum target, GLuint name);
void fips_framebuffers_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names);
void fips_framebuffer_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                               size_t length);

/* These name the framebuffer by `target` unless that is 0. */
void fips_framebuffer_attach(struct fips_gl_state *state, GLenum target, GLuint name, GLenum point,
                             struct fips_attachment attachment);
void fips_framebuffer_draw_to(struct fips_gl_state *state, GLenum target, GLuint name,
                              GLsizei count, const GLenum *buffers);
void fips_framebuffer_read_from(struct fips_gl_state *state, GLenum target, GLuint name,
                                GLenum buffer);

#define FIPS_ATTACHMENT(...) ((struct fips_attachment){__VA_ARGS__})

/* A cube face's number, or else `layer`. */
static inline GLint fips_layer_of(GLenum target, GLint layer)
{
    return fips_is_cube_face(target) ? (GLint)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : layer;
}

/* Whether draws now go to a depth attachment alone. */
bool fips_framebuffer_lacks_colour(const struct fips_gl_state *state);
