/* The real GL functions that fips itself calls in one context, and what that context offers. */
#pragma once

#include "gl/loader/symbols.h"
#include "gl_api.h"

/* Query calls have an EXT suffix on GLES. */
#define FIPS_QUERY_FUNCTIONS(X)                                                                    \
    X(GenQueries)                                                                                  \
    X(DeleteQueries)                                                                               \
    X(BeginQuery)                                                                                  \
    X(EndQuery)                                                                                    \
    X(QueryCounter)                                                                                \
    X(GetQueryiv)                                                                                  \
    X(GetQueryObjectuiv)                                                                           \
    X(GetQueryObjectui64v)

#define FIPS_PLAIN_FUNCTIONS(X)                                                                    \
    X(GetString)                                                                                   \
    X(GetStringi)                                                                                  \
    X(GetIntegerv)                                                                                 \
    X(GetInteger64v)                                                                               \
    X(IsEnabled)                                                                                   \
    X(Clear)                                                                                       \
    X(Flush)                                                                                       \
    X(FenceSync)                                                                                   \
    X(ClientWaitSync)                                                                              \
    X(WaitSync)                                                                                    \
    X(DeleteSync)                                                                                  \
    X(Finish)                                                                                      \
    X(IsList)                                                                                      \
    X(IsBuffer)                                                                                    \
    X(BindBuffer)                                                                                  \
    X(IsProgram)                                                                                   \
    X(GetProgramiv)                                                                                \
    X(GetProgramivARB)

struct fips_window_system {
    const char *get_proc_address, *get_current_context;
};

extern const struct fips_window_system fips_glx, fips_egl;

struct fips_driver {
#define X(name) gl##name##_function name;
    FIPS_QUERY_FUNCTIONS(X)
    FIPS_PLAIN_FUNCTIONS(X)
#undef X
    const struct fips_window_system *system;
    void *(*get_current_context)(void);
    fips_function (*get_proc_address)(const char *name); /* may be NULL */

    const char *renderer;
    int version; /* 46 for 4.6 */
    bool is_es, is_compatibility;
    bool has_programs, has_pipelines, has_arb_programs;
    bool has_query_buffers, has_disjoint, has_fences;
    bool flushes_on_release;          /* false if the program opted out of that */
    bool has_gpu_clock;               /* GL_TIMESTAMP can be read without a query */
    int elapsed_bits, timestamp_bits; /* 0 where that timer is missing */
};

/* A window-system or GL function from the library that holds `neighbour`, else from the first that
 * has it. */
fips_function fips_driver_symbol(fips_function neighbour, const char *name);

/* Examines the current context, with valid calls only. False if it is not a GL context. */
bool fips_driver_init(struct fips_driver *driver, const struct fips_window_system *system,
                      fips_function neighbour);

/* A GL function by name. A result is no proof that the context supports it. */
fips_function fips_driver_function(const struct fips_driver *driver, const char *name);

/* `name` lacks its "GL_". Asks the current context, slowly. */
bool fips_driver_has_extension(const struct fips_driver *driver, const char *name);

static inline GLint fips_driver_integer(const struct fips_driver *driver, GLenum name)
{
    GLint value = 0;
    driver->GetIntegerv(name, &value);
    return value;
}
