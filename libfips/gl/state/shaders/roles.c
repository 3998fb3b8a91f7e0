#include "gl/state/shaders/roles.h"

#include <string.h>

#include "gl/state/scopes/framebuffers.h"
#include "recorder/names.h"

enum {
    EAGER_CHECKS = 64,
    SKIPS = 60, /* makes a prime period, so that few frames are a multiple of it */
    MOST_VERTICES = 6,
    MOST_FLOATS_PER_VERTEX = 12
};

/* Whether the first two floats of each vertex enclose clip space. */
static bool covers_viewport(const char *data, size_t count, size_t stride)
{
    unsigned corners = 0, far = 0;
    for (size_t i = 0; i < count; i++) {
        float xy[2];
        memcpy(xy, data + i * stride, sizeof xy);
        float x = __builtin_fabsf(xy[0]), y = __builtin_fabsf(xy[1]);
        if (!__builtin_isgreaterequal(x, 1) || !__builtin_isgreaterequal(y, 1))
            return false;
        corners |= 1U << ((xy[0] > 0) + 2 * (xy[1] > 0));
        far += x >= 3 || y >= 3;
    }
    return __builtin_popcount(corners) == 4 || (__builtin_popcount(corners) == 3 && far >= 2);
}

void fips_role_see_vertices(struct fips_gl_state *state, GLenum target, GLsizeiptr size,
                            const void *data)
{
    if ((size_t)size > sizeof(float) * MOST_VERTICES * MOST_FLOATS_PER_VERTEX || !data ||
        (target && target != GL_ARRAY_BUFFER) || state->group->has_covering_vertices)
        return;
    for (size_t count = 3; count <= MOST_VERTICES; count++) {
        size_t stride = (size_t)size / count;
        if (stride >= 2 * sizeof(float) && (size_t)size % (count * sizeof(float)) == 0 &&
            covers_viewport(data, count, stride))
            state->group->has_covering_vertices = true;
    }
}

void fips_role_meet_shader(struct fips_gl_state *state)
{
    state->shaders.roles.skips = 0;
    state->shaders.roles.eager_checks = EAGER_CHECKS;
}

void fips_role_check(struct fips_gl_state *state, GLsizei vertices)
{
    struct fips_role_state *now = &state->shaders.roles;
    uint32_t shader = state->shaders.draw;
    now->skips = now->eager_checks ? 0 : SKIPS;
    now->eager_checks -= now->eager_checks > 0;
    if (!shader || state->list_mode)
        return;
    uint8_t roles = 0;
    if (now->masks_colour || fips_framebuffer_lacks_colour(state))
        roles = now->tests_depth && !now->masks_depth ? FIPS_ROLE_DEPTH_ONLY : 0;
    else if (now->blends)
        roles = FIPS_ROLE_BLENDED;
    if (vertices >= 3 && vertices <= MOST_VERTICES)
        roles |= FIPS_ROLE_ONE_QUAD |
                 (state->group->has_covering_vertices ? FIPS_ROLE_COVERING_QUAD : 0);
    fips_name_rule_out(state->recorder, shader, (uint8_t)~roles);
}
