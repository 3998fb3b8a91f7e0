/* The query entry points, under their desktop and their GLES names. */
#include "query.h"

/* GLES has its names only with the timer extension. */
static struct context *with_queries(struct context *context)
{
    if (context && context->api == GLES && !require(context, has_timer(context), "no extension"))
        return NULL;
    return context;
}

#define DEFINE_READ(call, api, type, most)                                                         \
    void call(GLuint name, GLenum what, type value[])                                              \
    {                                                                                              \
        uint64_t wide;                                                                             \
        if (query_read(with_queries(enter_getter(__func__, api)), name, what, most, &wide))        \
            *value = wide;                                                                         \
    }

#define DEFINE_QUERY_CALLS(suffix, api)                                                            \
    void glGenQueries##suffix(GLsizei count, GLuint *names)                                        \
    {                                                                                              \
        query_generate(with_queries(enter(__func__, api)), count, names);                          \
    }                                                                                              \
    void glDeleteQueries##suffix(GLsizei count, const GLuint *names)                               \
    {                                                                                              \
        query_delete(with_queries(enter(__func__, api)), count, names);                            \
    }                                                                                              \
    GLboolean glIsQuery##suffix(GLuint name)                                                       \
    {                                                                                              \
        return query_exists(with_queries(enter_getter(__func__, api)), name);                      \
    }                                                                                              \
    void glBeginQuery##suffix(GLenum target, GLuint name)                                          \
    {                                                                                              \
        query_begin(with_queries(enter(__func__, api)), target, name);                             \
    }                                                                                              \
    void glEndQuery##suffix(GLenum target)                                                         \
    {                                                                                              \
        query_end(with_queries(enter(__func__, api)), target);                                     \
    }                                                                                              \
    void glQueryCounter##suffix(GLuint name, GLenum target)                                        \
    {                                                                                              \
        query_stamp(with_queries(enter(__func__, api)), target, name);                             \
    }                                                                                              \
    void glGetQueryiv##suffix(GLenum target, GLenum what, GLint *value)                            \
    {                                                                                              \
        query_describe_target(with_queries(enter_getter(__func__, api)), target, what, value);     \
    }                                                                                              \
    DEFINE_READ(glGetQueryObjectiv##suffix, api, GLint, INT32_MAX)                                 \
    DEFINE_READ(glGetQueryObjectuiv##suffix, api, GLuint, UINT32_MAX)                              \
    DEFINE_READ(glGetQueryObjecti64v##suffix, api, GLint64, INT64_MAX)                             \
    DEFINE_READ(glGetQueryObjectui64v##suffix, api, GLuint64, UINT64_MAX)

DEFINE_QUERY_CALLS(, DESKTOP)
DEFINE_QUERY_CALLS(EXT, GLES)
