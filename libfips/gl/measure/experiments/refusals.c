#include "gl/measure/experiments/refusals.h"

#include "gl/state/shaders/default_block.h"

enum {
    VERTEX_STREAMS = 4
};

static bool counts_primitives(const struct fips_kit *kit)
{
    GLint query = 0;
    if (kit->has_primitive_queries)
        kit->GetQueryiv(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &query);
    for (GLuint stream = 1; kit->GetQueryIndexediv && !query && stream < VERTEX_STREAMS; stream++)
        if ((GLint)stream < fips_kit_integer(kit, GL_MAX_VERTEX_STREAMS))
            kit->GetQueryIndexediv(GL_PRIMITIVES_GENERATED, stream, GL_CURRENT_QUERY, &query);
    return query;
}

enum fips_refusal fips_refusal_of_moment(const struct fips_kit *kit)
{
    const struct fips_gl_state *state = kit->state;
    const struct fips_condition *condition = &kit->condition;
    /* A display list may have begun a query unseen. */
    if (state->counting_queries || state->group->lists_hold_queries || counts_primitives(kit))
        return FIPS_REFUSED_QUERY;
    if (condition->query && (!condition->mode || !kit->BeginConditionalRender))
        return FIPS_REFUSED_QUERY;
    if (condition->query && !kit->IsQuery(condition->query))
        return FIPS_REFUSED_DELETED;
    if (state->shaders.has_stage_programs)
        return FIPS_REFUSED_STAGE_PROGRAMS;
    if (state->driver.is_compatibility && fips_kit_integer(kit, GL_RENDER_MODE) != GL_RENDER)
        return FIPS_REFUSED_RENDER_MODE;
    return FIPS_NOT_REFUSED;
}

/* A shader that only reads these would be safe, but GL does not say which do. */
enum fips_refusal fips_refusal_of_program(const struct fips_kit *kit, GLuint program)
{
    /* After a failed relink the old code runs on, and GL no longer describes it. */
    if (!fips_kit_program_integer(kit, program, GL_LINK_STATUS))
        return FIPS_REFUSED_DELETED;
    GLint blocks = 0;
    if (kit->has_storage_buffers && kit->GetProgramInterfaceiv)
        kit->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    if (blocks)
        return FIPS_REFUSED_STORAGE;
    const struct fips_default_block *list = fips_default_block_of(kit->state, program);
    if (!list)
        return FIPS_REFUSED_DRIVER;
    for (GLint i = 0; i < list->count; i++) {
        char name[1];
        GLint size;
        GLenum type = 0;
        kit->GetActiveUniform(program, list->indices[i], sizeof name, NULL, &size, &type, name);
        if (type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY)
            return FIPS_REFUSED_IMAGES;
        if (type == GL_UNSIGNED_INT_ATOMIC_COUNTER)
            return FIPS_REFUSED_ATOMICS;
    }
    return FIPS_NOT_REFUSED;
}

enum fips_refusal fips_refusal_of_draw(const struct fips_kit *kit,
                                       const struct fips_origins *origins)
{
    if (kit->has_feedback_objects ? fips_kit_integer(kit, GL_TRANSFORM_FEEDBACK_ACTIVE)
                                  : kit->state->shaders.feedback_active)
        return FIPS_REFUSED_FEEDBACK;
    enum fips_refusal refusal = FIPS_NOT_REFUSED;
    for (size_t i = 0; !refusal && i < origins->count; i++)
        refusal = fips_refusal_of_program(kit, origins->programs[i]);
    return refusal;
}
