#include "gl/measure/experiments/uniforms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/shaders/default_block.h"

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
        return fips_kind_of_sampler(type) || fips_is_image_type(type) ? GL_INT : 0;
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

/* GLES takes an image's unit and a storage block's binding only from the source. */
static enum fips_refusal refuse_store(const char *name, struct fips_text *log)
{
    fips_text_format(log, "The original lacks %s, or has it smaller or at another binding.\n",
                     name);
    return FIPS_REFUSED_EDIT;
}

static void compare_access(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                           GLuint origin, const char *name)
{
    uniforms->may_store_to_inputs |= uniforms->accesses &&
                                     !(fips_port_access(kit, origin, name) & FIPS_MAY_STORE) &&
                                     fips_access_of(uniforms->accesses, name) & FIPS_MAY_STORE;
}

static GLint unit_of(const struct fips_kit *kit, GLuint program, GLint location)
{
    GLint unit[2] = {-1};
    if (location >= 0)
        kit->GetUniformiv(program, location, unit);
    return *unit;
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
    bool is_image = fips_is_image_type(type);
    if (is_image && !origin)
        return refuse_store(name, log);
    if (is_image)
        compare_access(uniforms, kit, origin, name);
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
        if (is_image &&
            (uniform.from < 0 || (kit->driver->is_es && unit_of(kit, origin, uniform.from) !=
                                                            unit_of(kit, copy, uniform.to))))
            return refuse_store(name, log);
        if (is_image && kit->driver->is_es)
            continue;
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
            return add(uniforms,
                       (struct fips_uniform){origin, (GLint)from, index, GL_UNIFORM_BLOCK})
                       ? FIPS_NOT_REFUSED
                       : FIPS_REFUSED_NO_COPY;
    }
    /* Reading where no buffer is bound may end the program. */
    fips_text_format(log, "The original lacks the uniform block %s, or has a smaller one.\n", name);
    return FIPS_REFUSED_EDIT;
}

struct block {
    GLint binding, size;
};

static struct block describe_block(const struct fips_kit *kit, GLuint program, GLenum interface,
                                   GLuint index)
{
    GLint values[2] = {0};
    kit->GetProgramResourceiv(program, interface, index, 2,
                              (GLenum[]){GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE}, 2, NULL, values);
    return (struct block){values[0], values[1]};
}

static GLuint count_blocks(const struct fips_kit *kit, GLuint program, GLenum interface)
{
    GLint count = 0;
    if (kit->GetProgramInterfaceiv &&
        (interface == GL_SHADER_STORAGE_BLOCK ? kit->has_storage_buffers
                                              : kit->has_atomic_counters))
        kit->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static enum fips_refusal match_storage(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                       const struct fips_origins *origins, GLuint copy,
                                       GLuint index, struct fips_text *log)
{
    const GLenum interface = GL_SHADER_STORAGE_BLOCK;
    char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
    struct block own = describe_block(kit, copy, interface, index);
    kit->GetProgramResourceName(copy, interface, index, sizeof name, NULL, name);
    for (size_t i = 0; i < origins->count; i++) {
        GLuint origin = origins->programs[i],
               from = kit->GetProgramResourceIndex(origin, interface, name);
        struct block original = from == GL_INVALID_INDEX
                                    ? (struct block){0}
                                    : describe_block(kit, origin, interface, from);
        if (from == GL_INVALID_INDEX || own.size > original.size ||
            (!kit->ShaderStorageBlockBinding && own.binding != original.binding))
            continue;
        compare_access(uniforms, kit, origin, name);
        return !kit->ShaderStorageBlockBinding ||
                       add(uniforms,
                           (struct fips_uniform){origin, (GLint)from, (GLint)index, interface})
                   ? FIPS_NOT_REFUSED
                   : FIPS_REFUSED_NO_COPY;
    }
    return refuse_store(name, log);
}

static enum fips_refusal match_counters(const struct fips_kit *kit,
                                        const struct fips_origins *origins, GLuint copy,
                                        GLuint index, struct fips_text *log)
{
    const GLenum interface = GL_ATOMIC_COUNTER_BUFFER;
    struct block own = describe_block(kit, copy, interface, index);
    for (size_t i = 0; i < origins->count; i++) {
        for (GLuint at = count_blocks(kit, origins->programs[i], interface); at-- > 0;) {
            struct block original = describe_block(kit, origins->programs[i], interface, at);
            if (original.binding == own.binding && original.size >= own.size)
                return FIPS_NOT_REFUSED;
        }
    }
    return refuse_store("an atomic counter", log);
}

enum fips_refusal fips_uniforms_match(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                      const struct fips_origins *origins, GLuint copy,
                                      const char *accesses, struct fips_text *log)
{
    uniforms->accesses = accesses;
    const struct fips_default_block *list = fips_default_block_of(kit->state, copy);
    enum fips_refusal refusal = list ? FIPS_NOT_REFUSED : FIPS_REFUSED_NO_COPY;
    for (GLint i = 0; !refusal && i < list->count; i++)
        refusal = match_uniform(uniforms, kit, origins, copy, (GLint)list->indices[i], log);
    GLint count = kit->UniformBlockBinding
                      ? fips_kit_program_integer(kit, copy, GL_ACTIVE_UNIFORM_BLOCKS)
                      : 0;
    for (GLint i = 0; !refusal && i < count; i++)
        refusal = match_block(uniforms, kit, origins, copy, i, log);
    for (GLuint i = count_blocks(kit, copy, GL_SHADER_STORAGE_BLOCK); !refusal && i-- > 0;)
        refusal = match_storage(uniforms, kit, origins, copy, i, log);
    for (GLuint i = count_blocks(kit, copy, GL_ATOMIC_COUNTER_BUFFER); !refusal && i-- > 0;)
        refusal = match_counters(kit, origins, copy, i, log);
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
        if (uniform->type == GL_SHADER_STORAGE_BLOCK) {
            struct block block =
                describe_block(kit, uniform->origin, uniform->type, (GLuint)uniform->from);
            kit->ShaderStorageBlockBinding(copy, (GLuint)uniform->to, (GLuint)block.binding);
            continue;
        }
        if (uniform->type != GL_UNIFORM_BLOCK) {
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
