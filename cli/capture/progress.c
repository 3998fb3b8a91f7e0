#include "capture/progress.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

enum {
    STEP_BYTES = 16 << 20
};

void progress_init(struct progress *progress, FILE *file)
{
    struct stat status;
    bool has_size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    *progress = (struct progress){.total_bytes = has_size ? (uint64_t)status.st_size : 0,
                                  .next_bytes = isatty(STDERR_FILENO) ? STEP_BYTES : UINT64_MAX};
}

void progress_update(struct progress *progress, uint64_t bytes)
{
    if (bytes < progress->next_bytes)
        return;
    progress->next_bytes = bytes + STEP_BYTES;
    progress->is_shown = true;
    fprintf(stderr, "\rfips: read %" PRIu64 " MiB", bytes >> 20);
    if (progress->total_bytes)
        fprintf(stderr, " (%" PRIu64 "%%)", FIPS_MIN(100 * bytes / progress->total_bytes, 100));
}

void progress_clear(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
