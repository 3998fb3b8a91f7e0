/* What each verb does, and the replies. All calls need the process lock. */
#pragma once

#include "sinks/control/connection.h"

struct fips_moment {
    uint64_t next_frame, now_ns;
};

/* Acts on a line without its newline, and adds the reply to what the connection has to send. A
 * watcher's connection moves elsewhere, which leaves this one closed. */
void fips_request_answer(struct fips_connection *connection, struct fips_text *line,
                         const struct fips_moment *moment);

/* Whether that frame will be recorded: "recording", "paused", "waiting" or "finished". */
const char *fips_state_word(uint64_t next_frame);
