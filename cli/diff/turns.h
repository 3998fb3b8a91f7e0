/* fips diff --run: records two shell commands in turns, into a temporary folder. */
#pragma once

#include <signal.h>

#include "diff/comparison.h"

struct turns {
    /* Given by the caller. */
    const char *commands[SIDE_COUNT];
    enum fips_by by;
    double limit_s;

    size_t rounds;  /* finished; a round runs each command once */
    enum stop stop; /* STOP_NONE until the time limit or a signal */
    int signal;     /* with STOP_INTERRUPTED */
    char *folder;
    uint64_t deadline_ns;
    sigset_t awaited, inherited_mask;
};

/* Starts the clock, and holds back Ctrl-C and similar signals until turns_end. False after a
 * complaint. */
bool turns_begin(struct turns *turns);

/* Goes on until there are `rounds` in all, or it has to stop. A run that is under way then is
 * ended, and its round does not count. False after a complaint, or if interrupted in the first
 * round. */
bool turns_run(struct turns *turns, size_t rounds);

/* Of a capture. Free it. */
char *turns_path(const struct turns *turns, enum side side, size_t round);

/* For messages: "the BEFORE command". */
const char *turns_name(enum side side);

/* Removes the captures. */
void turns_end(struct turns *turns);
