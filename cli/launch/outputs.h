/* The files that a run writes. They stay open until we exit, which keeps other runs from replacing
 * them. */
#pragma once

#include "launch/target.h"
#include "runtime/channel.h"
#include "runtime/settings.h"

struct outputs {
    struct fips_channel capture, monitor; /* closed if not asked for */
};

/* Empties them, and exports their paths in the environment. False after a complaint, with both as
 * they were. */
bool outputs_open(struct outputs *outputs, struct fips_settings *settings, const char *run,
                  const struct target *target, char **argv);
