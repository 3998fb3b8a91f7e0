#include "capture/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/util.h"

enum {
    STEP_BYTES = 16 << 20
};

void progress_init(struct progress *progress, const char *verb)
{
    *progress = (struct progress){.verb = verb,
                                  .next_bytes = isatty(STDERR_FILENO) ? STEP_BYTES : UINT64_MAX};
}

void progress_update(struct progress *progress, uint64_t bytes, uint64_t total_bytes)
{
    if (bytes < progress->next_bytes)
        return;
    progress->next_bytes = bytes + STEP_BYTES;
    progress->is_shown = true;
    fprintf(stderr, "\rfips: %s %" PRIu64 " MiB", progress->verb, bytes >> 20);
    if (total_bytes)
        fprintf(stderr, " (%" PRIu64 "%%)", FIPS_MIN(100 * bytes / total_bytes, 100));
}

void progress_clear(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
