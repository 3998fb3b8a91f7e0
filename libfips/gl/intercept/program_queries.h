/* Keeps our queries and hardware counters out of the way of the program's own. */
#pragma once

#include "gl/intercept/call.h"

/* A bit for each query target that counts samples, or is a pipeline statistic; 0 for any other. */
static inline unsigned fips_counting_bit(GLenum target)
{
    return fips_occlusion_bit(target) | fips_statistic_bit(target);
}

/* Before glBeginQuery, or glQueryCounter with a target of 0; and before glEndQuery. */
void fips_query_starting(struct fips_context *context, GLenum target, GLuint name);
void fips_query_ending(struct fips_context *context, GLenum target, GLuint index);

/* Before glGetQueryObject. Starts the call as a wait if it asks for the result. */
void fips_query_reading(struct fips_call *call, GLuint name, GLenum what);

/* Before any other call that names queries. */
void fips_queries_named(struct fips_context *context, GLsizei count, const GLuint *names);

/* Before a display list runs queries, whose names and targets we cannot see. */
void fips_queries_in_list(struct fips_context *context);

/* Before the program makes a vendor's query or monitor: the hardware is its own from now on. Other
 * contexts stop counting at their next timed frame. */
void fips_vendors_give_up(struct fips_context *context);
