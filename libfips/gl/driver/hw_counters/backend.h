/* A source of counters: pipeline statistics, or a vendor's extension. Needs a current context. */
#pragma once

#include "gl/driver/hw_counters/list.h"
#include "gl_api.h"

#define FIPS_HW_COUNTER_FUNCTIONS(X)                                                               \
    X(GetError)                                                                                    \
    X(GenQueries)                                                                                  \
    X(DeleteQueries)                                                                               \
    X(BeginQuery)                                                                                  \
    X(EndQuery)                                                                                    \
    X(GetQueryiv)                                                                                  \
    X(GetQueryObjectuiv)                                                                           \
    X(GetQueryObjectui64v)                                                                         \
    X(GetFirstPerfQueryIdINTEL)                                                                    \
    X(GetNextPerfQueryIdINTEL)                                                                     \
    X(GetPerfQueryInfoINTEL)                                                                       \
    X(GetPerfCounterInfoINTEL)                                                                     \
    X(CreatePerfQueryINTEL)                                                                        \
    X(DeletePerfQueryINTEL)                                                                        \
    X(BeginPerfQueryINTEL)                                                                         \
    X(EndPerfQueryINTEL)                                                                           \
    X(GetPerfQueryDataINTEL)                                                                       \
    X(GetPerfMonitorGroupsAMD)                                                                     \
    X(GetPerfMonitorCountersAMD)                                                                   \
    X(GetPerfMonitorGroupStringAMD)                                                                \
    X(GetPerfMonitorCounterStringAMD)                                                              \
    X(GetPerfMonitorCounterInfoAMD)                                                                \
    X(GenPerfMonitorsAMD)                                                                          \
    X(DeletePerfMonitorsAMD)                                                                       \
    X(SelectPerfMonitorCountersAMD)                                                                \
    X(BeginPerfMonitorAMD)                                                                         \
    X(EndPerfMonitorAMD)                                                                           \
    X(GetPerfMonitorCounterDataAMD)

struct fips_hw_counter_gl {
#define X(name) gl##name##_function name;
    FIPS_HW_COUNTER_FUNCTIONS(X)
#undef X
    GLenum *held_error; /* the program's, while we look for our own; see gl/intercept/errors.h */
};

/* A vendor's driver may refuse a valid call, and says so only with an error. These go around such a
 * call, so that the program neither gets our error nor loses its own. */
void fips_hw_counter_attempt_begin(const struct fips_hw_counter_gl *gl);
bool fips_hw_counter_attempt_succeeded(const struct fips_hw_counter_gl *gl);

/* Hardware counters of one back end and one group, measured together. */
struct fips_hw_counter_run {
    const struct fips_hw_counter_gl *gl;
    const struct fips_hw_counter_backend *backend;
    const struct fips_hw_counter *counters;
    size_t count;
};

struct fips_hw_counter_backend {
    /* A vendor's counters share one unit: only one of their handles is active at a time. */
    bool is_vendors;
    void (*enumerate)(struct fips_hw_counter_list *list, const struct fips_gl_source *source);

    /* 0 on failure. */
    GLuint (*create)(struct fips_hw_counter_run run);
    void (*destroy)(struct fips_hw_counter_run run, GLuint handle);
    void (*begin)(struct fips_hw_counter_run run, GLuint handle);
    void (*end)(struct fips_hw_counter_run run, GLuint handle);

    /* False while the result is pending, though Mesa may spin for 5 ms on Intel's last report.
     * Leaves alone the values that it lacks. */
    bool (*read)(struct fips_hw_counter_run run, GLuint handle, double *values);
};

extern const struct fips_hw_counter_backend fips_statistics_backend, fips_intel_backend,
    fips_amd_backend;

/* A bit for each pipeline statistic's query target; 0 for any other. */
static inline unsigned fips_statistic_bit(GLenum target)
{
    unsigned index = target - GL_VERTICES_SUBMITTED;
    return index <= GL_CLIPPING_OUTPUT_PRIMITIVES - GL_VERTICES_SUBMITTED
               ? 2U << index
               : target == GL_GEOMETRY_SHADER_INVOCATIONS;
}
