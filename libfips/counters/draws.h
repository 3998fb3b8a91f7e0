/* Count hooks for draws. They are inlined into the fast path. */
#pragma once

#include "base/util.h"
#include "contexts/context.h"

static inline struct fips_mode_count *fips_mode_count(struct fips_context *context, bool indexed,
                                                      GLenum mode)
{
    return (indexed ? context->draws.indexed : context->draws.arrays) + mode % FIPS_MODES;
}

static inline void fips_count_vertices(struct fips_mode_count *count, GLsizei vertices,
                                       uint64_t instances)
{
    if (FIPS_UNLIKELY(vertices < count->least)) {
        count->vertices += (uint32_t)FIPS_MAX(vertices, 0) * instances;
        return;
    }
    count->vertices += (uint32_t)vertices * instances;
    count->primitives +=
        ((uint32_t)(vertices - count->skipped) * count->reciprocal >> 33) * instances;
}

static inline void fips_count_draw(struct fips_context *context, bool indexed, GLenum mode,
                                   GLsizei vertices, uint64_t instances)
{
    struct fips_mode_count *count = fips_mode_count(context, indexed, mode);
    count->calls++;
    fips_count_vertices(count, vertices, instances);
}

static inline void fips_count_arrays(struct fips_context *context, GLenum mode, GLsizei vertices)
{
    fips_count_draw(context, false, mode, vertices, 1);
}

static inline void fips_count_elements(struct fips_context *context, GLenum mode, GLsizei indices)
{
    fips_count_draw(context, true, mode, indices, 1);
}

static inline void fips_count_instanced(struct fips_context *context, bool indexed, GLenum mode,
                                        GLsizei vertices, GLsizei instances)
{
    context->part.counters.draws_instanced++;
    fips_count_draw(context, indexed, mode, vertices, (uint32_t)FIPS_MAX(instances, 0));
}

static inline void fips_count_multi(struct fips_context *context, bool indexed, GLenum mode,
                                    const GLsizei *vertices, GLsizei draws)
{
    struct fips_mode_count *count = fips_mode_count(context, indexed, mode);
    count->calls++;
    for (GLsizei i = 0; vertices && i < draws; i++)
        fips_count_vertices(count, vertices[i], 1);
}

/* A draw whose call does not say how much it draws. */
static inline void fips_count_unknown(struct fips_context *context, GLenum mode)
{
    context->draws.unknown[FIPS_MIN(mode, FIPS_NO_MODE)]++;
}

static inline void fips_count_indirect(struct fips_context *context, GLenum mode)
{
    context->part.counters.draws_indirect++;
    fips_count_unknown(context, mode);
}

static inline void fips_count_rectangle(struct fips_context *context)
{
    context->part.counters.draws_immediate++;
    fips_count_unknown(context, GL_POLYGON);
}
