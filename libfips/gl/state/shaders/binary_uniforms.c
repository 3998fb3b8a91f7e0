#include "gl/state/shaders/binary_uniforms.h"

#include <string.h>

#include "base/text.h"
#include "gl/state/shaders/default_block.h"

enum {
    MAX_UNIFORMS = 256,
    MAX_NAME_BYTES = 96
};

char *fips_uniforms_of_binary(struct fips_gl_state *state, GLuint program)
{
    glGetActiveUniform_function get =
        (glGetActiveUniform_function)fips_driver_function(&state->driver, "glGetActiveUniform");
    struct fips_text uniforms = {0};
    const struct fips_default_block *list = get ? fips_default_block_of(state, program) : NULL;
    GLint count = list ? list->count : 0;
    for (GLint i = 0; i < FIPS_MIN(count, MAX_UNIFORMS); i++) {
        char name[MAX_NAME_BYTES] = "";
        GLenum type = 0;
        get(program, list->indices[i], sizeof name, NULL, &(GLint){0}, &type, name);
        name[strcspn(name, "[.")] = '\0';
        fips_text_format(&uniforms, "%s %s;", type == GL_SAMPLER_2D ? "sampler2D" : "other", name);
    }
    return uniforms.bytes;
}
