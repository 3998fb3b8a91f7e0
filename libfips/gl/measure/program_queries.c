#include "gl/measure/program_queries.h"

#include "gl/measure/hw_counters/yield.h"

void fips_query_starting(struct fips_context *context, GLenum target, GLuint name)
{
    fips_context_assume_outside(context);
    if (context->list_mode)
        context->group->lists_hold_queries = true;
    if (target == GL_TIME_ELAPSED)
        fips_timer_give_up_elapsed(context);
    fips_statistic_starting(context, target);
    fips_queries_give_way(context, name);
}

void fips_query_reading(struct fips_call *call, GLuint name, GLenum what)
{
    fips_queries_give_way(call->context, name);
    if (what == GL_QUERY_RESULT)
        fips_call_start(call, FIPS_OP_SYNC, FIPS_CALL_PLAIN);
    else
        fips_context_pause(call->context); /* polling may flush */
}

void fips_queries_named(struct fips_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        fips_queries_give_way(context, names[i]);
}

bool fips_disjoint_read(struct fips_context *context, bool flag)
{
    struct fips_queries *queries = &context->timer.queries;
    context->group->disjoints += flag;
    unsigned taken = context->group->disjoints_taken_from_program;
    flag |= queries->disjoints_given != taken;
    queries->disjoints_given = taken;
    return flag;
}

bool fips_disjoint_happened(struct fips_context *context)
{
    struct fips_queries *queries = &context->timer.queries;
    if (context->driver.has_disjoint &&
        fips_driver_integer(&context->driver, GL_GPU_DISJOINT_EXT)) {
        context->group->disjoints++;
        context->group->disjoints_taken_from_program++;
    }
    unsigned seen = queries->disjoints_seen;
    queries->disjoints_seen = context->group->disjoints;
    return seen != queries->disjoints_seen;
}
