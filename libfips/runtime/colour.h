#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* Whether the descriptor is a terminal and NO_COLOR is unset or empty. */
static inline bool fips_wants_colour(int fd)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && isatty(fd);
}
