#include "gl/measure/origins.h"

#include "gl/state/shaders/programs.h"

const struct fips_shader_stage fips_shader_stages[] = {
    {"vertex", GL_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER},
    {"tess_control", GL_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER},
    {"tess_evaluation", GL_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER},
    {"geometry", GL_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER},
    {"fragment", GL_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER},
    {"compute", GL_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER}};

void fips_origins_find(const struct fips_kit *kit, struct fips_origins *origins, bool is_dispatch)
{
    *origins = (struct fips_origins){(GLuint)fips_kit_integer(kit, GL_CURRENT_PROGRAM)};
    GLuint pipeline = !origins->current && kit->GetProgramPipelineiv
                          ? (GLuint)fips_kit_integer(kit, GL_PROGRAM_PIPELINE_BINDING)
                          : 0;
    for (size_t stage = is_dispatch ? FIPS_STAGE_COMPUTE : 0;
         stage < (is_dispatch ? FIPS_SHADER_STAGES : FIPS_GRAPHICS_STAGES); stage++) {
        GLint program = (GLint)origins->current;
        if (pipeline && fips_kit_has_stage(kit, fips_shader_stages[stage].type))
            kit->GetProgramPipelineiv(pipeline, fips_shader_stages[stage].type, &program);
        origins->by_stage[stage] = (GLuint)program;
        size_t at = 0;
        while (at < origins->count && origins->programs[at] != (GLuint)program)
            at++;
        if (program && at == origins->count)
            origins->programs[origins->count++] = (GLuint)program;
    }
}

const char *fips_origin_sources(const struct fips_kit *kit, GLuint program)
{
    const struct fips_catalog *catalog = fips_recorder_setup(kit->state->recorder)->catalog;
    uint32_t shader =
        program ? fips_program_shader(kit->state, program, FIPS_UNDELETED_PROGRAM) : 0;
    return fips_catalog_string(catalog, catalog->names[shader].sources);
}
