#include "gl/state/draws/samplers.h"

#include <stdio.h>
#include <string.h>

#include "gl/state/draws/state.h"
#include "recorder/names.h"

enum {
    NAME_BYTES = 256,
    INDEX_BYTES = 16,
    FIXED_FUNCTION_UNITS = 8
};

struct samplers {
    uint64_t units;
    uint32_t frame, frames;
};

static uint64_t units_of_uniform(const struct fips_uniform_reader *reader, GLuint index)
{
    char name[NAME_BYTES + INDEX_BYTES] = "";
    GLint size = 0;
    GLenum type = 0;
    reader->active_uniform(reader->program, index, NAME_BYTES, NULL, &size, &type, name);
    size_t stem = strlen(name);
    if (stem > strlen("[0]") && name[stem - 1] == ']')
        stem -= strlen("[0]");
    uint64_t units = 0;
    for (int i = 0; fips_kind_of_sampler(type) && i < FIPS_MIN(size, FIPS_TEXTURE_UNITS); i++) {
        if (i)
            snprintf(name + stem, INDEX_BYTES, "[%d]", i);
        GLint location = reader->location(reader->program, name);
        GLint unit[2] = {-1}; /* a bindless handle takes two */
        if (location >= 0)
            reader->integers(reader->program, location, unit);
        units |= (unsigned)*unit < FIPS_TEXTURE_UNITS ? UINT64_C(1) << *unit : 0;
    }
    return units;
}

/* Of a pipeline's programs, the one that shades fragments or computes. */
static GLuint program_in_use(const struct fips_driver *driver, bool is_dispatch)
{
    GLint program = driver->has_programs ? fips_driver_integer(driver, GL_CURRENT_PROGRAM) : 0;
    GLint pipeline = !program && driver->has_pipelines
                         ? fips_driver_integer(driver, GL_PROGRAM_PIPELINE_BINDING)
                         : 0;
    glGetProgramPipelineiv_function get =
        pipeline && driver->version >= (driver->is_es ? 31
                                        : is_dispatch ? 43
                                                      : 41)
            ? (glGetProgramPipelineiv_function)fips_driver_function(driver,
                                                                    "glGetProgramPipelineiv")
            : NULL;
    if (get)
        get((GLuint)pipeline, is_dispatch ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, &program);
    return (GLuint)program;
}

bool fips_uniform_reader_open(struct fips_uniform_reader *reader, struct fips_gl_state *state,
                              bool is_dispatch)
{
    const struct fips_driver *driver = &state->driver;
    GLuint program = program_in_use(driver, is_dispatch);
    GLint is_linked = false;
    /* A program stays in use after a failed link, but its uniforms cannot be read. */
    if (program && driver->IsProgram(program))
        driver->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked)
        return false;
    *reader = (struct fips_uniform_reader){
        program,
        fips_default_block_of(state, program),
        (glGetActiveUniform_function)fips_driver_function(driver, "glGetActiveUniform"),
        (glGetUniformLocation_function)fips_driver_function(driver, "glGetUniformLocation"),
        (glGetUniformiv_function)fips_driver_function(driver, "glGetUniformiv"),
        (glGetUniformfv_function)fips_driver_function(driver, "glGetUniformfv")};
    return reader->list && reader->active_uniform && reader->location && reader->integers &&
           reader->floats;
}

static uint64_t ask(struct fips_gl_state *state, bool is_dispatch)
{
    struct fips_uniform_reader reader;
    if (!fips_uniform_reader_open(&reader, state, is_dispatch))
        return 1;
    uint64_t units = 0;
    for (GLint i = 0; i < reader.list->count; i++)
        units |= units_of_uniform(&reader, reader.list->indices[i]);
    return units;
}

static bool is_fixed_function(const struct fips_gl_state *state, uint32_t shader)
{
    return shader == FIPS_FIXED_FUNCTION && state->driver.is_compatibility &&
           state->driver.version >= 13;
}

uint64_t fips_units_read(struct fips_gl_state *state, uint32_t shader, uint64_t sampled)
{
    static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_1D, GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    const struct fips_driver *driver = &state->driver;
    if (!is_fixed_function(state, shader))
        return sampled;
    glActiveTexture_function select =
        (glActiveTexture_function)fips_driver_function(driver, "glActiveTexture");
    if (!select || !fips_state_may_time(state))
        return 0;
    GLint active = fips_driver_integer(driver, GL_ACTIVE_TEXTURE),
          count = fips_driver_integer(driver, GL_MAX_TEXTURE_UNITS);
    size_t target_count = FIPS_COUNT(targets) - (driver->version < 31); /* rectangles came then */
    uint64_t units = 0;
    for (GLint unit = 0; unit < FIPS_MIN(count, FIXED_FUNCTION_UNITS); unit++) {
        if (!state->by_draw->textures[unit])
            continue;
        select(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; i < target_count; i++)
            units |= (uint64_t)(driver->IsEnabled(targets[i]) != GL_FALSE) << unit;
    }
    select((GLenum)active);
    return units;
}

uint64_t fips_sampled_units(struct fips_gl_state *state, uint32_t shader, bool is_dispatch)
{
    if (is_fixed_function(state, shader))
        return (1U << FIXED_FUNCTION_UNITS) - 1;
    struct samplers *known = fips_map_object(&state->by_draw->samplers, shader, sizeof *known);
    if (!known)
        return 0;
    if (known->frame != state->slicer.frame && fips_state_may_ask(state)) {
        known->frame = state->slicer.frame;
        known->frames++;
        if (!(known->frames & (known->frames - 1)))
            known->units = ask(state, is_dispatch);
    }
    return known->units;
}
