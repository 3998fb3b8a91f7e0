/* Debug groups, markers and the regions of fips.h, which share one stack per context. */
#pragma once

#include "gl/intercept/context.h"

/* A negative length means that the text is terminated. */
void fips_group_pushed(struct fips_context *context, const char *text, GLsizei length);
void fips_region_begun(struct fips_context *context, const char *name, const char *file, int line);
void fips_group_popped(struct fips_context *context);
