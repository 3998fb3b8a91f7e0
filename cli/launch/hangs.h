/* Says which GL call the program is stuck in, which the program cannot do itself. */
#pragma once

#include "launch/session.h"

/* NULL if there is nothing to watch. */
struct hangs *hangs_start(const struct session *session);

/* Accepts NULL. */
void hangs_stop(struct hangs *hangs);
