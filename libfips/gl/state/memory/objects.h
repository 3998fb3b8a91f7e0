/* What a texture, buffer, renderbuffer or vertex array can be recognised by. `type` is GL_TEXTURE,
 * GL_BUFFER, GL_RENDERBUFFER or GL_VERTEX_ARRAY. These take the share group's lock, and make no GL
 * call. */
#pragma once

#include "gl/state/state.h"

/* What is unknown is empty, or 0. A vertex array has only a label, and a buffer has no shape. */
struct fips_object_facts {
    char label[FIPS_MAX_LABEL_BYTES + 1]; /* the program's own text: any bytes */
    char shape[FIPS_SHAPE_BYTES];         /* "1024x512 RGBA8", "64x64 cube RGB16F" */
    uint64_t bytes;                       /* of all levels, faces and samples */
};

void fips_object_describe(struct fips_gl_state *state, GLenum type, GLuint name,
                          struct fips_object_facts *facts);

/* A length of 0 removes the label. */
void fips_object_set_label(struct fips_gl_state *state, GLenum type, GLuint name, const char *label,
                           size_t length);

void fips_vertex_array_labels_drop(struct fips_gl_state *state, GLsizei count, const GLuint *names);
