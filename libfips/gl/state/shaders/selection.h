/* Decides which shader a draw runs: the program, else the pipeline, else ARB programs, else fixed
 * function. */
#pragma once

#include "base/util.h"
#include "gl/intercept/context.h"
#include "model/catalog.h"

uint32_t fips_shader_select(struct fips_context *context, bool compute);

static inline uint32_t fips_shader_selected(struct fips_context *context, bool compute)
{
    const struct fips_shader_state *state = &context->shaders;
    return state->draw && !state->unknown && !compute ? state->draw
                                                      : fips_shader_select(context, compute);
}

static inline void fips_shader_reselect(struct fips_context *context)
{
    context->shaders.draw = 0;
    fips_fast_path_close();
}

/* A display list or glPopAttrib may have changed the bindings. */
static inline void fips_shader_lost_track(struct fips_context *context)
{
    context->shaders.unknown = true;
    fips_shader_reselect(context);
}

/* Follows a successful relink of a bound program. */
void fips_binding_refresh(struct fips_context *context, struct fips_binding *binding);

/* The shader for several programs that run together; a single one stands for itself; 0 for none. */
uint32_t fips_shader_combine(struct fips_context *context, enum fips_name_kind kind,
                             const struct fips_binding *members, size_t count, const char *label);
