/* The files that a run writes. They stay open until we exit, which keeps other runs from replacing
 * them. */
#pragma once

#include "launch/session.h"
#include "launch/target.h"
#include "runtime/channel.h"

struct outputs {
    struct fips_channel capture, monitor; /* closed if not asked for */
    struct relay *relay;                  /* for the one that is "-" */
    char old_capture[PATH_MAX];           /* where the earlier file went, or "" */
};

/* Refuses a folder or an executable, which shows that a file name was left out. False after a
 * complaint. */
bool outputs_check(const struct fips_settings *settings, const char *program);

/* Begins them, keeping what was there as FILE.old, and puts their absolute paths in `settings` and
 * the environment. False after a complaint, with nothing lost. */
bool outputs_open(struct outputs *outputs, struct fips_settings *settings,
                  const struct session *session, const struct target *target, char **argv);

/* Call once nothing of ours writes any more. Compresses those whose names ask for it. False
 * after a complaint, if standard output could not take what it was to get. */
bool outputs_finish(struct outputs *outputs, const struct fips_settings *settings, bool had_frames);
