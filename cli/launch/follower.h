/* Reads the records of a run's processes from their rings as they come, and does their analysis: it
 * describes their shaders, prints their live tables, and keeps the totals for their final reports.
 */
#pragma once

#include "capture/capture.h"
#include "launch/session.h"

/* Starts a thread. NULL if there is no shared memory, or no thread: processes then report alone.
 * `capture` is closed if the run has none. */
struct follower *follower_start(const struct session *session, const struct fips_settings *settings,
                                struct fips_channel capture);

/* Reads the rest, once the session is closed. These accept NULL. */
void follower_stop(struct follower *follower);

/* The process of that slot, or NULL if it has written nothing. */
const struct process *follower_process(const struct follower *follower, uint32_t slot);

void follower_destroy(struct follower *follower);
