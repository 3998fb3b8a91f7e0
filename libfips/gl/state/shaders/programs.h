/* GLSL program objects. Link status is asked for at first use, when the driver has it anyway:
 * asking at the link would undo a program's parallel compiling. */
#pragma once

#include "gl/state/shaders/sources.h"

/* Guarded by its share group's lock. */
struct fips_program {
    enum {
        FIPS_LINK_UNKNOWN,
        FIPS_LINKED,
        FIPS_LINK_FAILED
    } link;
    bool separable;
    GLenum arb_target;
    char *label;
    struct fips_map attachments;
    struct fips_identity identity; /* of the latest link */
    uint32_t shader;               /* 0 until that link is first used */
};

void fips_program_free(void *program);

enum fips_program_need {
    FIPS_ANY_PROGRAM,
    FIPS_SEPARABLE_PROGRAM,
    FIPS_UNDELETED_PROGRAM, /* the driver keeps a deleted one while it is bound, but we do not */
};

/* The shader for the program's latest link, or 0 if binding it would fail. */
uint32_t fips_program_shader(struct fips_gl_state *state, GLuint name, enum fips_program_need need);

/* Gives the program a name in the catalog if it has none. Needs the group's lock. */
uint32_t fips_program_publish(struct fips_recorder *recorder, struct fips_program *program,
                              enum fips_name_kind kind, GLuint name);

/* Takes the group's lock, even if it returns NULL, as it does for the name 0. */
struct fips_program *fips_program_lock(struct fips_gl_state *state, GLuint name);

void fips_program_attached(struct fips_gl_state *state, GLuint name, GLuint object, bool attached);
void fips_program_created(struct fips_gl_state *state, GLuint name);
void fips_program_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                           size_t length);

void fips_program_deleted(struct fips_gl_state *state, GLuint name);

/* After glUseProgram. False if that had no effect. */
bool fips_program_used(struct fips_gl_state *state, GLuint name);

/* After glUseShaderProgramEXT. The fragment stage's program stands for all the stages'. */
void fips_stage_program_used(struct fips_gl_state *state, GLenum stage, GLuint name);

/* Follows a successful relink of a bound program. */
void fips_binding_refresh(struct fips_gl_state *state, struct fips_binding *binding);

/* The shader for several programs that run together; a single one stands for itself; 0 for none. */
uint32_t fips_shader_combine(struct fips_gl_state *state, enum fips_name_kind kind,
                             const struct fips_binding *members, size_t count, const char *label);
