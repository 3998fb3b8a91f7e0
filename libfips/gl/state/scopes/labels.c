#include "gl/state/scopes/labels.h"

#include <string.h>

#include "gl/state/memory/objects.h"
#include "gl/state/scopes/passes.h"
#include "gl/state/shaders/pipelines.h"
#include "gl/state/shaders/programs.h"
#include "recorder/names.h"

void fips_object_labelled(struct fips_gl_state *state, GLenum type, GLuint name, const char *label,
                          GLsizei length)
{
    label = label ? label : "";
    size_t size = strnlen(label, length < 0 || length > FIPS_MAX_LABEL_BYTES ? FIPS_MAX_LABEL_BYTES
                                                                             : (size_t)length);
    if (type == GL_PROGRAM || type == GL_PROGRAM_OBJECT_EXT)
        fips_program_labelled(state, name, label, size);
    else if (type == GL_PROGRAM_PIPELINE || type == GL_PROGRAM_PIPELINE_OBJECT_EXT)
        fips_pipeline_labelled(state, name, label, size);
    else if (type == GL_FRAMEBUFFER)
        fips_framebuffer_labelled(state, name, label, size);
    else if (type == GL_TEXTURE || type == GL_RENDERBUFFER)
        fips_object_set_label(state, type, name, label, size);
    else if (type == GL_BUFFER || type == GL_BUFFER_OBJECT_EXT)
        fips_object_set_label(state, GL_BUFFER, name, label, size);
    else if (type == GL_VERTEX_ARRAY || type == GL_VERTEX_ARRAY_OBJECT_EXT)
        fips_object_set_label(state, GL_VERTEX_ARRAY, name, label, size);
}
