#include "gl/measure/experiments/refusals.h"

#include <string.h>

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

/* A handle or an address may lie in any buffer, where no getter finds it. */
static bool may_store_unseen(const struct fips_kit *kit, const struct fips_schedule *schedule,
                             GLuint program)
{
    for (size_t stage = 0; stage < FIPS_SHADER_STAGES; stage++) {
        const char *list = fips_origin_sources(kit, program), *text;
        while (fips_schedule_next_source(schedule, &list, fips_shader_stages[stage].word, &text))
            if (text && ((strstr(text, "_bindless_texture") &&
                          (strstr(text, "imageStore") || strstr(text, "imageAtomic"))) ||
                         strstr(text, "GL_NV_shader_buffer_")))
                return true;
    }
    return false;
}

enum fips_refusal fips_refusal_of_draw(const struct fips_kit *kit,
                                       const struct fips_schedule *schedule,
                                       const struct fips_origins *origins)
{
    if (kit->has_feedback_objects ? fips_kit_integer(kit, GL_TRANSFORM_FEEDBACK_ACTIVE)
                                  : kit->state->shaders.feedback_active)
        return FIPS_REFUSED_FEEDBACK;
    for (size_t i = 0; i < origins->count; i++) {
        /* After a failed relink the old code runs on, and GL no longer describes it. */
        if (!fips_kit_program_integer(kit, origins->programs[i], GL_LINK_STATUS))
            return FIPS_REFUSED_DELETED;
        if (may_store_unseen(kit, schedule, origins->programs[i]))
            return FIPS_REFUSED_IMAGES;
    }
    return FIPS_NOT_REFUSED;
}
