/* Some programs wait for the GPU by asking a fence or a query again and again. They are known by
 * their repeated questions to one object, with no GPU work between. The answers are not looked at,
 * since a query's may go to a buffer. */
#pragma once

#include "gl/intercept/context.h"

/* Around a call that only asks, and is no op. */
void fips_poll_begin(struct fips_call *call, uintptr_t object);
void fips_poll_end(struct fips_call *call, uintptr_t object);

/* After glClientWaitSync and its like, which are polls if their timeout is short. */
void fips_poll_waited(struct fips_call *call, uintptr_t object);
