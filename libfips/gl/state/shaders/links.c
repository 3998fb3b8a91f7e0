#include "gl/state/shaders/links.h"

#include "gl/state/shaders/programs.h"
#include "gl/state/shaders/selection.h"

void fips_count_link_time(struct fips_counts *counts, GLuint name, uint64_t cpu_ns)
{
    /* A link and the wait for its status come one after the other. */
    uint64_t program_ns = cpu_ns + (counts->links.program == name ? counts->links.worst_ns : 0);
    fips_blame_add(&counts->links, &(struct fips_blame){cpu_ns, program_ns, name});
    counts->counters.link_ns += cpu_ns;
}

void fips_program_linked(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                         struct fips_identity *identity)
{
    struct fips_program *program = fips_program_lock(state, name);
    if (program) {
        fips_identity_free(&program->identity);
        program->identity =
            identity ? *identity : fips_identity_of_attachments(&program->attachments);
        program->link = FIPS_LINK_UNKNOWN;
        program->shader = 0;
    } else if (identity) {
        fips_identity_free(identity);
    }
    state->group->generation++;
    pthread_mutex_unlock(&state->group->lock);
    fips_shader_reselect(state);
    /* A later failed link, or a delete in another context, would hide that this one succeeded. */
    if (name && name == state->shaders.program.name && fips_state_may_ask(state))
        fips_shader_selected(state, false);
    state->counts.counters.programs_linked++;
    fips_count_link_time(&state->counts, name, cpu_ns);
}

void fips_program_loaded(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                         const void *binary, GLsizei length)
{
    struct fips_identity identity = fips_identity_of_binary(binary, length);
    fips_program_linked(state, cpu_ns, name, &identity);
}

void fips_program_built(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name, GLenum type,
                        GLsizei count, const GLchar *const *strings)
{
    struct fips_identity identity = fips_identity_of_source(state, type, count, strings, NULL);
    fips_count_compile(state, type, 1, 0);
    fips_program_linked(state, cpu_ns, name, &identity);
}
