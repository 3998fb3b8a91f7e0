/* What each verb of the control protocol does, and the replies. */
#pragma once

#include "sinks/control/control.h"

/* Acts on a line without its newline, and adds the reply to what the connection has to send. After
 * "watch", the watchers have taken the connection over, which leaves this one closed. */
void fips_request_answer(struct fips_control *control, struct fips_connection *connection,
                         struct fips_text *line);

/* Whether the next frame will be recorded: "recording", "paused", "waiting" or "finished". */
const char *fips_state_word(const struct fips_control *control);
