#include "gl/measure/experiments/uniforms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/draws/samplers.h"
#include "gl/state/shaders/default_block.h"

GLenum fips_uniform_describe(const struct fips_kit *kit, GLuint program, GLint index,
                             char name[FIPS_MAX_GLSL_NAME_BYTES], GLint *size)
{
    GLenum type = 0;
    GLsizei length = 0;
    *name = '\0';
    *size = 0;
    kit->GetActiveUniform(program, (GLuint)index, FIPS_MAX_GLSL_NAME_BYTES, &length, size, &type,
                          name);
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0)
        name[length - 3] = '\0';
    return type;
}

GLint fips_uniform_location(const struct fips_kit *kit, GLuint program, const char *name,
                            GLint element)
{
    char full[FIPS_MAX_GLSL_NAME_BYTES + 16];
    snprintf(full, sizeof full, "%s[%d]", name, element);
    return kit->GetUniformLocation(program, element ? full : name);
}

/* The type whose setter it takes, or 0 if we have none. */
static GLenum plain_type(GLenum type)
{
    switch (type) {
#define X(id, suffix) case GL_##id:
        FIPS_VECTOR_SETTERS(X)
        FIPS_MATRIX_SETTERS(X)
#undef X
        return type;
    case GL_BOOL:
        return GL_INT;
    case GL_BOOL_VEC2:
    case GL_BOOL_VEC3:
    case GL_BOOL_VEC4:
        return GL_INT_VEC2 + type - GL_BOOL_VEC2;
    default:
        return fips_is_sampler(type) ? GL_INT : 0;
    }
}

static bool add(struct fips_uniforms *uniforms, struct fips_uniform uniform)
{
    if (uniforms->count == uniforms->capacity) {
        size_t capacity = 2 * uniforms->capacity + 16;
        struct fips_uniform *all = realloc(uniforms->all, capacity * sizeof *all);
        if (!all)
            return false;
        uniforms->all = all;
        uniforms->capacity = capacity;
    }
    uniforms->all[uniforms->count++] = uniform;
    return true;
}

/* The program that has it, or 0. */
static GLuint find_origin(const struct fips_kit *kit, const struct fips_origins *origins,
                          const char *wanted, GLenum *type)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES];
    for (const GLuint *origin = origins->programs; origin < origins->programs + origins->count;
         origin++) {
        const struct fips_default_block *list = kit->GetUniformLocation(*origin, wanted) < 0
                                                    ? NULL
                                                    : fips_default_block_of(kit->state, *origin);
        for (GLint i = 0, size; list && i < list->count; i++) {
            *type = fips_uniform_describe(kit, *origin, (GLint)list->indices[i], name, &size);
            if (strcmp(name, wanted) == 0)
                return *origin;
        }
    }
    return 0;
}

static enum fips_refusal match_uniform(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                       const struct fips_origins *origins, GLuint copy, GLint index,
                                       struct fips_text *log)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES];
    GLint size;
    GLenum type = fips_uniform_describe(kit, copy, index, name, &size), origin_type = 0;
    /* It is built in, or in a block. */
    if (kit->GetUniformLocation(copy, name) < 0)
        return FIPS_NOT_REFUSED;
    GLuint origin = find_origin(kit, origins, name, &origin_type);
    if (!origin) {
        fips_text_format(log, "The original does not use the uniform %s, so nothing sets it.\n",
                         name);
        return FIPS_NOT_REFUSED;
    }
    if (origin_type != type) {
        fips_text_format(log, "The uniform %s has another type in the original.\n", name);
        return FIPS_REFUSED_EDIT;
    }
    for (GLint i = 0; i < size; i++) {
        struct fips_uniform uniform = {origin, fips_uniform_location(kit, origin, name, i),
                                       fips_uniform_location(kit, copy, name, i), plain_type(type)};
        if (!uniform.type || (uniform.from >= 0 && !add(uniforms, uniform)))
            return FIPS_REFUSED_NO_COPY;
    }
    return FIPS_NOT_REFUSED;
}

static enum fips_refusal match_block(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                     const struct fips_origins *origins, GLuint copy, GLint index,
                                     struct fips_text *log)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
    GLint size = 0, origin_size = 0;
    kit->GetActiveUniformBlockName(copy, (GLuint)index, sizeof name, NULL, name);
    kit->GetActiveUniformBlockiv(copy, (GLuint)index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    for (size_t i = 0; i < origins->count; i++) {
        GLuint origin = origins->programs[i], from = kit->GetUniformBlockIndex(origin, name);
        if (from == GL_INVALID_INDEX)
            continue;
        kit->GetActiveUniformBlockiv(origin, from, GL_UNIFORM_BLOCK_DATA_SIZE, &origin_size);
        if (size <= origin_size)
            return add(uniforms, (struct fips_uniform){origin, (GLint)from, index})
                       ? FIPS_NOT_REFUSED
                       : FIPS_REFUSED_NO_COPY;
    }
    /* Reading where no buffer is bound may end the program. */
    fips_text_format(log, "The original lacks the uniform block %s, or has a smaller one.\n", name);
    return FIPS_REFUSED_EDIT;
}

enum fips_refusal fips_uniforms_match(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                      const struct fips_origins *origins, GLuint copy,
                                      struct fips_text *log)
{
    const struct fips_default_block *list = fips_default_block_of(kit->state, copy);
    enum fips_refusal refusal = list ? FIPS_NOT_REFUSED : FIPS_REFUSED_NO_COPY;
    for (GLint i = 0; !refusal && i < list->count; i++)
        refusal = match_uniform(uniforms, kit, origins, copy, (GLint)list->indices[i], log);
    GLint count = kit->UniformBlockBinding
                      ? fips_kit_program_integer(kit, copy, GL_ACTIVE_UNIFORM_BLOCKS)
                      : 0;
    for (GLint i = 0; !refusal && i < count; i++)
        refusal = match_block(uniforms, kit, origins, copy, i, log);
    return refusal;
}

static void copy_value(const struct fips_kit *kit, const struct fips_uniform *uniform)
{
    union {
        GLfloat floats[16];
        GLint integers[16];
        GLuint naturals[16];
    } value = {0};
    GLenum type = uniform->type;
    if (type == GL_INT || (type >= GL_INT_VEC2 && type <= GL_INT_VEC4))
        kit->GetUniformiv(uniform->origin, uniform->from, value.integers);
    else if (type == GL_UNSIGNED_INT ||
             (type >= GL_UNSIGNED_INT_VEC2 && type <= GL_UNSIGNED_INT_VEC4))
        kit->GetUniformuiv(uniform->origin, uniform->from, value.naturals);
    else
        kit->GetUniformfv(uniform->origin, uniform->from, value.floats);
#define X(id, suffix)                                                                              \
    if (type == GL_##id)                                                                           \
        kit->Uniform##suffix(uniform->to, 1, (const void *)&value);
    FIPS_VECTOR_SETTERS(X)
#undef X
#define X(id, suffix)                                                                              \
    if (type == GL_##id)                                                                           \
        kit->Uniform##suffix(uniform->to, 1, GL_FALSE, value.floats);
    FIPS_MATRIX_SETTERS(X)
#undef X
}

void fips_uniforms_copy(const struct fips_uniforms *uniforms, const struct fips_kit *kit,
                        GLuint copy)
{
    for (size_t i = 0; i < uniforms->count; i++) {
        const struct fips_uniform *uniform = &uniforms->all[i];
        GLint binding = 0;
        if (uniform->type) {
            copy_value(kit, uniform);
            continue;
        }
        kit->GetActiveUniformBlockiv(uniform->origin, (GLuint)uniform->from,
                                     GL_UNIFORM_BLOCK_BINDING, &binding);
        kit->UniformBlockBinding(copy, (GLuint)uniform->to, (GLuint)binding);
    }
}

void fips_uniforms_free(struct fips_uniforms *uniforms)
{
    free(uniforms->all);
    *uniforms = (struct fips_uniforms){0};
}
