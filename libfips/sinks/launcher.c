#include "sinks/launcher.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"

/* The launcher may be gone, and its process id reused. */
bool fips_launcher_is_alive(const struct fips_launcher *launcher)
{
    char expected[128], found[128] = "";
    snprintf(expected, sizeof expected, "/memfd:" FIPS_SESSION_NAME "%s (deleted)", launcher->run);
    return readlink(launcher->path, found, sizeof found - 1) > 0 && strcmp(found, expected) == 0;
}

static void *map(int fd, size_t size, int64_t offset)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
    return memory == MAP_FAILED ? NULL : memory;
}

struct fips_run *fips_launcher_attach(struct fips_launcher *launcher,
                                      const struct fips_settings *settings)
{
    int fd = fips_launcher_is_alive(launcher) ? open(launcher->path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    struct fips_session *header = map(fd, sizeof *header, 0);
    struct fips_run *slot = NULL;
    if (header && header->run_bytes == sizeof *slot && !header->closed) {
        uint32_t index = header->slots_taken++;
        if (index < FIPS_SESSION_SLOTS)
            slot = map(fd, sizeof *slot, fips_session_offset(index));
        if (slot && header->monitor_key == fips_session_monitor_key(settings))
            launcher->periods =
                map(fd, sizeof *launcher->periods, fips_session_periods_offset(index));
    }
    close(fd);
    if (slot)
        launcher->session = header;
    else
        fips_pages_destroy(header, sizeof *header);
    return slot;
}
