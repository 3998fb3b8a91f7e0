/* GLSL program objects. Link status is asked for at first use, when the driver has it anyway:
 * asking at the link would undo a program's parallel compiling. */
#pragma once

#include "gl/intercept/call.h"
#include "gl/state/shaders/sources.h"
#include "model/catalog.h"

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
    struct fips_attachments attachments;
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
uint32_t fips_program_shader(struct fips_context *context, GLuint name,
                             enum fips_program_need need);

/* Gives the program a name in the catalog if it has none. Needs the group's lock. */
uint32_t fips_program_publish(struct fips_program *program, enum fips_name_kind kind, GLuint name);

void fips_program_created(struct fips_context *context, GLuint name);
void fips_program_labelled(struct fips_context *context, GLuint name, const char *label,
                           size_t length);

/* Three ways to link: from attached shaders, from a binary, and straight from source. */
void fips_program_linked(const struct fips_call *call, GLuint name);
void fips_program_loaded(const struct fips_call *call, GLuint name, const void *binary,
                         GLsizei length);
void fips_program_built(const struct fips_call *call, GLuint name, GLenum type, GLsizei count,
                        const GLchar *const *strings);

/* After the program has asked for a link status, which is when a threaded driver's link shows. */
void fips_program_awaited(struct fips_call *call, GLuint name);

void fips_program_deleted(struct fips_context *context, GLuint name);
void fips_program_used(struct fips_context *context, GLuint name);

/* Going back to a program that has drawn in this group and pass needs no look-up. */
static inline bool fips_program_use_quickly(struct fips_context *context, GLuint name)
{
    struct fips_shader_state *state = &context->shaders;
    const struct fips_cached_program *cached = &state->cache[name % FIPS_PROGRAM_CACHE_SIZE];
    if (!fips_thread.steady_epoch || state->feedback_active || !cached->row ||
        cached->name != name ||
        cached->generation !=
            atomic_load_explicit(&context->group->generation, memory_order_relaxed) ||
        cached->group != context->scope.group || cached->pass != context->scope.pass)
        return false;
    context->part.counters.program_switches += state->program.shader != cached->shader;
    state->program = (struct fips_binding){name, cached->shader};
    state->draw = cached->shader;
    fips_call_aim_draws(context, cached->row);
    return true;
}
