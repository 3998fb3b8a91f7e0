/* Count hooks for draws. They are inlined into the fast path. */
#pragma once

#include "base/util.h"
#include "gl/state/state.h"

static inline struct fips_mode_count *fips_mode_count(struct fips_draw_counts *counts, bool indexed,
                                                      GLenum mode)
{
    return (indexed ? counts->indexed : counts->all) + mode % FIPS_MODES;
}

static inline struct fips_mode_count *fips_open_mode_count(struct fips_draw_counts *counts,
                                                           bool indexed, GLenum mode)
{
    struct fips_mode_count *count = fips_mode_count(counts, indexed, mode);
    if (FIPS_UNLIKELY(!count->step))
        fips_draw_counts_open(counts, count);
    return count;
}

static inline bool fips_makes_whole_primitives(const struct fips_mode_count *count,
                                               GLsizei vertices)
{
    return vertices >= count->least &&
           (uint32_t)vertices * count->reciprocal <= count->multiple_limit;
}

/* These count an ordinary draw. For any other they count nothing and return false. */

static inline bool fips_try_count_draw(struct fips_draw_counts *counts, bool indexed, GLenum mode,
                                       GLsizei vertices)
{
    struct fips_mode_count *count = fips_mode_count(counts, indexed, mode);
    if (FIPS_UNLIKELY(!fips_makes_whole_primitives(count, vertices)))
        return false;
    count->calls++;
    count->vertices += (uint32_t)vertices;
    return true;
}

static inline bool fips_try_count_instanced(struct fips_draw_counts *counts, bool indexed,
                                            GLenum mode, GLsizei vertices, GLsizei instances)
{
    struct fips_mode_count *count = fips_mode_count(counts, indexed, mode);
    if (FIPS_UNLIKELY(instances < 0 || !fips_makes_whole_primitives(count, vertices)))
        return false;
    count->instanced_calls++;
    count->more_runs += (uint32_t)instances;
    count->vertices += (uint64_t)(uint32_t)vertices * (uint32_t)instances;
    return true;
}

static inline void fips_count_runs(struct fips_mode_count *count, GLsizei vertices, uint64_t runs)
{
    uint32_t valid = (uint32_t)FIPS_MAX(vertices, 0);
    count->vertices += valid * runs;
    if (vertices < count->least) {
        count->spare_vertices += valid * runs;
        return;
    }
    count->more_runs += runs;
    if (!fips_makes_whole_primitives(count, vertices))
        count->spare_vertices += valid % count->step * runs;
}

static inline void fips_count_multi(struct fips_draw_counts *counts, bool indexed, GLenum mode,
                                    const GLsizei *vertices, GLsizei draws)
{
    struct fips_mode_count *count = fips_open_mode_count(counts, indexed, mode);
    count->calls++;
    count->more_runs--;
    for (GLsizei i = 0; vertices && i < draws; i++)
        fips_count_runs(count, vertices[i], 1);
}

static inline void fips_count_draw(struct fips_draw_counts *counts, bool indexed, GLenum mode,
                                   GLsizei vertices)
{
    if (!fips_try_count_draw(counts, indexed, mode, vertices))
        fips_count_multi(counts, indexed, mode, &vertices, 1);
}

static inline void fips_count_instanced(struct fips_draw_counts *counts, bool indexed, GLenum mode,
                                        GLsizei vertices, GLsizei instances)
{
    struct fips_mode_count *count = fips_open_mode_count(counts, indexed, mode);
    count->instanced_calls++;
    fips_count_runs(count, vertices, (uint32_t)FIPS_MAX(instances, 0));
}

/* A draw whose call does not say how much it draws. */
static inline void fips_count_unknown(struct fips_draw_counts *counts, GLenum mode)
{
    mode = FIPS_MIN(mode, FIPS_NO_MODE);
    counts->unknown[mode]++;
    counts->unknown_used |= 1U << mode;
}

static inline void fips_count_indirect(struct fips_gl_state *state, GLenum mode)
{
    state->counts.counters.draws_indirect++;
    fips_count_unknown(&state->draws, mode);
}

static inline void fips_count_rectangle(struct fips_gl_state *state)
{
    state->counts.counters.draws_immediate++;
    fips_count_unknown(&state->draws, GL_POLYGON);
}
