/* API counters: exact, and taken on every frame. docs/reference/api-counters.md defines each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FIPS_COUNTERS(X)                                                                           \
    X(draw_calls)                                                                                  \
    X(draws_arrays)                                                                                \
    X(draws_elements)                                                                              \
    X(draws_instanced)                                                                             \
    X(draws_indirect)                                                                              \
    X(draws_immediate)                                                                             \
    X(draws_list)                                                                                  \
    X(draws_uncounted)                                                                             \
    X(draws_points)                                                                                \
    X(draws_lines)                                                                                 \
    X(draws_line_loop)                                                                             \
    X(draws_line_strip)                                                                            \
    X(draws_triangles)                                                                             \
    X(draws_triangle_strip)                                                                        \
    X(draws_triangle_fan)                                                                          \
    X(draws_quads)                                                                                 \
    X(draws_quad_strip)                                                                            \
    X(draws_polygon)                                                                               \
    X(draws_lines_adjacency)                                                                       \
    X(draws_line_strip_adjacency)                                                                  \
    X(draws_triangles_adjacency)                                                                   \
    X(draws_triangle_strip_adjacency)                                                              \
    X(draws_patches)                                                                               \
    X(dispatches)                                                                                  \
    X(vertices)                                                                                    \
    X(indices)                                                                                     \
    X(triangles)                                                                                   \
    X(triangles_independent)                                                                       \
    X(triangles_strip)                                                                             \
    X(triangles_fan)                                                                               \
    X(lines)                                                                                       \
    X(lines_independent)                                                                           \
    X(lines_strip)                                                                                 \
    X(lines_loop)                                                                                  \
    X(points)                                                                                      \
    X(buffer_upload_bytes)                                                                         \
    X(texture_upload_bytes)                                                                        \
    X(readback_bytes)                                                                              \
    X(flushes)                                                                                     \
    X(program_switches)                                                                            \
    X(uniform_bytes)                                                                               \
    X(buffer_upload_ns)                                                                            \
    X(texture_upload_ns)                                                                           \
    X(framebuffer_switches)                                                                        \
    X(swap_ns)                                                                                     \
    X(shaders_compiled)                                                                            \
    X(vertex_shaders_compiled)                                                                     \
    X(tess_control_shaders_compiled)                                                               \
    X(tess_evaluation_shaders_compiled)                                                            \
    X(geometry_shaders_compiled)                                                                   \
    X(fragment_shaders_compiled)                                                                   \
    X(compute_shaders_compiled)                                                                    \
    X(compile_ns)                                                                                  \
    X(vertex_compile_ns)                                                                           \
    X(tess_control_compile_ns)                                                                     \
    X(tess_evaluation_compile_ns)                                                                  \
    X(geometry_compile_ns)                                                                         \
    X(fragment_compile_ns)                                                                         \
    X(compute_compile_ns)                                                                          \
    X(programs_linked)                                                                             \
    X(link_ns)

#define FIPS_COUNTER_FIELD(id) uint64_t id;
struct fips_named_counters {
    FIPS_COUNTERS(FIPS_COUNTER_FIELD)
};

enum {
    FIPS_COUNTER_COUNT = sizeof(struct fips_named_counters) / sizeof(uint64_t)
};

union fips_counters {
    struct {
        FIPS_COUNTERS(FIPS_COUNTER_FIELD)
    };
    uint64_t all[FIPS_COUNTER_COUNT];
};

/* A counter's index in `all`. Runs of counters by mode and by stage are reached through it. */
#define FIPS_COUNTER_AT(id) (offsetof(struct fips_named_counters, id) / sizeof(uint64_t))

extern const char *const fips_counter_words[];

static inline void fips_counters_add(union fips_counters *sum, const union fips_counters *more)
{
    /* This runs several times a frame, and the compiler does not vectorise it by itself. */
    typedef uint64_t pair __attribute__((vector_size(16), aligned(4), may_alias));
#pragma GCC unroll 64
    for (int i = 0; i + 1 < FIPS_COUNTER_COUNT; i += 2)
        *(pair *)&sum->all[i] += *(const pair *)&more->all[i];
    if (FIPS_COUNTER_COUNT % 2)
        sum->all[FIPS_COUNTER_COUNT - 1] += more->all[FIPS_COUNTER_COUNT - 1];
}
