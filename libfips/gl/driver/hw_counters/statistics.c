/* ARB_pipeline_statistics_query. Each target is its own group; all may be active at once. */
#include "gl/driver/hw_counters/backend.h"

static const struct stage {
    int version;
    const char *extension;
} geometry = {32, "ARB_geometry_shader4"}, tessellation = {40, "ARB_tessellation_shader"},
  compute = {43, "ARB_compute_shader"};

static const struct statistic {
    GLenum target;
    const char *name, *unit, *description;
    const struct stage *stage;
} statistics[] = {
    {GL_VERTICES_SUBMITTED, "vertices_submitted", "vertices", "Vertices sent to be drawn.", NULL},
    {GL_PRIMITIVES_SUBMITTED, "primitives_submitted", "primitives",
     "Points, lines, triangles and patches sent to be drawn.", NULL},
    {GL_VERTEX_SHADER_INVOCATIONS, "vertex_shader_invocations", "invocations",
     "Runs of the vertex shader.", NULL},
    {GL_TESS_CONTROL_SHADER_PATCHES, "tess_control_shader_patches", "patches",
     "Patches that went through the tessellation control shader.", &tessellation},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, "tess_evaluation_shader_invocations", "invocations",
     "Runs of the tessellation evaluation shader.", &tessellation},
    {GL_GEOMETRY_SHADER_INVOCATIONS, "geometry_shader_invocations", "invocations",
     "Runs of the geometry shader.", &geometry},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, "geometry_shader_primitives_emitted", "primitives",
     "Primitives that the geometry shader put out.", &geometry},
    {GL_CLIPPING_INPUT_PRIMITIVES, "clipping_input_primitives", "primitives",
     "Primitives that reached clipping.", NULL},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, "clipping_output_primitives", "primitives",
     "Primitives that came out of clipping; one may be cut into several.", NULL},
    {GL_FRAGMENT_SHADER_INVOCATIONS, "fragment_shader_invocations", "invocations",
     "Runs of the fragment shader; drivers may count whole blocks.", NULL},
    {GL_COMPUTE_SHADER_INVOCATIONS, "compute_shader_invocations", "invocations",
     "Runs of the compute shader.", &compute},
};

static void enumerate(struct fips_hw_counter_list *list, const struct fips_gl_source *source)
{
    if (source->is_es || (source->version < 46 &&
                          !source->has_extension(source->data, "ARB_pipeline_statistics_query")))
        return;
    if (source->version < 33 && !source->has_extension(source->data, "ARB_timer_query"))
        return; /* which brings the 64-bit getter */
    for (const struct statistic *each = statistics; each < statistics + FIPS_COUNT(statistics);
         each++) {
        GLint bits = 0;
        if (!each->stage || source->version >= each->stage->version ||
            source->has_extension(source->data, each->stage->extension))
            list->gl->GetQueryiv(each->target, GL_QUERY_COUNTER_BITS, &bits);
        if (bits)
            fips_hw_counter_list_add(list,
                                     (struct fips_hw_counter){.backend = &fips_statistics_backend,
                                                              .unit = each->unit,
                                                              .group = each->target,
                                                              .most_at_once = 1},
                                     "pipeline", each->name, each->description);
    }
}

static GLuint create(struct fips_hw_counter_run run)
{
    GLuint query = 0;
    run.gl->GenQueries(1, &query);
    return query;
}

static void destroy(struct fips_hw_counter_run run, GLuint query)
{
    run.gl->DeleteQueries(1, &query);
}

static void begin(struct fips_hw_counter_run run, GLuint query)
{
    run.gl->BeginQuery(run.counters->group, query);
}

static void end(struct fips_hw_counter_run run, GLuint query)
{
    run.gl->EndQuery(run.counters->group);
}

static bool read_result(struct fips_hw_counter_run run, GLuint query, double *values)
{
    GLuint available = 0;
    run.gl->GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available) {
        GLuint64 count = 0;
        run.gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, &count);
        *values = (double)count;
    }
    return available;
}

const struct fips_hw_counter_backend fips_statistics_backend = {
    false, enumerate, create, destroy, begin, end, read_result};
