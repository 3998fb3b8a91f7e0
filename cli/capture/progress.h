/* Shows the progress of work on a large capture, on stderr if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *verb;
    uint64_t next_bytes;
    bool is_shown;
};

void progress_init(struct progress *progress, const char *verb);

/* `total_bytes` is 0 if it is not known. */
void progress_update(struct progress *progress, uint64_t bytes, uint64_t total_bytes);

/* Before anything else is written to the terminal. */
void progress_clear(struct progress *progress);
