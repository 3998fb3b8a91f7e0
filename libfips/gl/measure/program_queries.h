/* Keeps our queries out of the way of the program's own. */
#pragma once

#include "gl/intercept/call.h"

/* Before glBeginQuery, or glQueryCounter with a target of 0. */
void fips_query_starting(struct fips_context *context, GLenum target, GLuint name);

/* Before glGetQueryObject. Starts the call as a wait if it asks for the result. */
void fips_query_reading(struct fips_call *call, GLuint name, GLenum what);

/* Before any other call that names queries. */
void fips_queries_named(struct fips_context *context, GLsizei count, const GLuint *names);

/* The program has read the disjoint flag as `flag`. Returns what it would have read without us. */
bool fips_disjoint_read(struct fips_context *context, bool flag);

/* Whether there has been a disjoint event since we last asked, whoever read the flag. */
bool fips_disjoint_happened(struct fips_context *context);
