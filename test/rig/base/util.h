#ifndef RIG_UTIL_H
#define RIG_UTIL_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A rig that carried on after a fault would give a false truth, so it ends the program. */
#define DIE(format, ...) (dprintf(STDERR_FILENO, "rig: " format "\n", ##__VA_ARGS__), _exit(1))

static inline void *must(void *allocation)
{
    if (!allocation)
        DIE("out of memory");
    return allocation;
}

#endif
