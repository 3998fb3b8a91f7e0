/* What a report may use of the terminal that it goes to. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/util.h"

/* Zeroed, it stands for a file or a pipe. */
struct fips_terminal {
    uint16_t columns; /* 0 if unknown */
    bool has_colour;
};

static inline struct fips_terminal fips_terminal_of(int fd)
{
    enum {
        LEAST_COLUMNS = 50 /* a table's figures take 37 */
    };
    struct winsize size;
    /* A sandbox that kills for unknown requests answers the first with an error. */
    if (!isatty(fd) || ioctl(fd, TIOCGWINSZ, &size) != 0)
        return (struct fips_terminal){0};
    const char *refusal = getenv("NO_COLOR");
    return (struct fips_terminal){size.ws_col ? FIPS_MAX(size.ws_col, LEAST_COLUMNS) : 0,
                                  !(refusal && *refusal)};
}
