/* Textures and renderbuffers. A texture counts as a render target once it is attached to a
 * framebuffer, or if it has samples. */
#pragma once

#include "gl/state/memory/storage.h"

/* Of the objects in a share group's textures and renderbuffers. A zeroed one is valid. */
extern const size_t fips_texture_record_size;

/* A `name` of 0 means the object bound to `target`; a `target` of 0, the object's own. */
struct fips_image {
    GLenum target;
    GLuint name;
    GLenum format;
    GLsizei width, height, depth, samples;
};

#define FIPS_IMAGE(target, name, format, ...)                                                      \
    (&(struct fips_image){target, name, (GLenum)(format), __VA_ARGS__})

void fips_textures_created(struct fips_gl_state *state, GLenum target, GLsizei count,
                           const GLuint *names);

/* One level of one face. `bytes` is the compressed size, or negative to work it out. */
void fips_texture_level_stored(struct fips_gl_state *state, GLint level, GLenum type, GLsizei bytes,
                               const struct fips_image *image);

/* All levels and faces at once. */
void fips_texture_stored(struct fips_gl_state *state, GLsizei levels,
                         const struct fips_image *image);
void fips_texture_mipmapped(struct fips_gl_state *state, GLenum target, GLuint name);
void fips_renderbuffer_stored(struct fips_gl_state *state, const struct fips_image *image);

/* Counts a whole level as read back; a format of 0 means still compressed. */
void fips_texture_read(struct fips_gl_state *state, GLenum target, GLuint name, GLint level,
                       GLenum format, GLenum type);

void fips_texture_attached(struct fips_gl_state *state, GLuint name, GLint level);

/* Zeros where they are unknown. */
struct fips_texture_facts {
    GLenum target, format;
    uint16_t written_levels;
};
struct fips_texture_facts fips_texture_describe(struct fips_gl_state *state, GLuint name);

/* Leaves the size alone if it is unknown. */
void fips_attachment_size(struct fips_gl_state *state, bool is_renderbuffer, GLuint name,
                          GLint level, uint32_t size[3]);
