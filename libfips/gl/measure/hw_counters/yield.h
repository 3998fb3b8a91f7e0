/* Keeps our counters out of the way of the program's own queries and monitors. */
#pragma once

#include "gl/intercept/context.h"

/* Before glBeginQuery and glEndQuery, whatever the target. */
void fips_statistic_starting(struct fips_context *context, GLenum target);
void fips_statistic_ending(struct fips_context *context, GLenum target, GLuint index);

/* If the name is that of one of our statistics queries, deletes it. */
void fips_statistics_give_way(struct fips_context *context, GLuint name);

/* Before a display list runs queries that we cannot see. */
void fips_statistics_give_up(struct fips_context *context);

/* Before the program makes a vendor's query or monitor: the hardware is its own from now on. */
void fips_vendors_give_up(struct fips_context *context);

/* The other contexts follow at their next timed frame. No span may be open. */
extern atomic_bool fips_vendors_are_taken;
void fips_vendors_leave(struct fips_hw_counters *counters);
