/* Shows the progress of reading a large capture, on stderr if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct progress {
    uint64_t total_bytes; /* 0 for a pipe */
    uint64_t next_bytes;
    bool is_shown;
};

void progress_init(struct progress *progress, FILE *file);
void progress_update(struct progress *progress, uint64_t bytes);

/* Before anything else is written to the terminal. */
void progress_clear(struct progress *progress);
