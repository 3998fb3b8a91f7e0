/* Shader objects, followed from source to link so that a program can be named without a getter. */
#pragma once

#include "gl/state/state.h"

/* What a linked program is known by. The strings may be NULL. */
struct fips_identity {
    uint32_t hash;
    char *name;     /* from `#define SHADER_NAME` */
    char *sources;  /* as in struct fips_name */
    char *uniforms; /* of a program without sources */
    char *accesses; /* see accesses.h */
};

void fips_shader_object_created(struct fips_gl_state *state, GLuint name, GLenum type);
void fips_shader_object_sourced(struct fips_gl_state *state, GLuint name, GLsizei count,
                                const GLchar *const *strings, const GLint *lengths);
void fips_shader_objects_loaded(struct fips_gl_state *state, GLsizei count, const GLuint *names,
                                const void *binary, GLsizei length);
void fips_shader_object_specialized(struct fips_gl_state *state, GLuint name, const GLchar *entry,
                                    GLuint count, const GLuint *indices, const GLuint *values);
void fips_shader_object_deleted(struct fips_gl_state *state, GLuint name);
void fips_shader_object_release(void *object);

/* Counts the call's time, and `compiles` compiles, under the object's stage. */
void fips_shader_object_compiled(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                                 unsigned compiles);
void fips_count_compile(struct fips_gl_state *state, GLenum type, unsigned compiles, uint64_t ns);

/* `attachments` maps names to the shader objects that a program keeps alive. Needs the lock. */
void fips_attachments_change(struct fips_map *attachments, struct fips_share_group *group,
                             GLuint name, bool attached);

struct fips_identity fips_identity_of_attachments(const struct fips_map *attachments);
struct fips_identity fips_identity_of_source(struct fips_gl_state *state, GLenum type,
                                             GLsizei count, const GLchar *const *strings,
                                             const GLint *lengths);
struct fips_identity fips_identity_of_binary(const void *binary, GLsizei length);
void fips_identity_free(struct fips_identity *identity);
