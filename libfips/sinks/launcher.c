#include "sinks/launcher.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"
#include "preload/process.h"
#include "system/session.h"

static struct fips_session *session;
static struct fips_periods *periods;
static const char *session_path, *session_run;

/* The launcher may be gone, and its process id in other hands. */
static bool leads_to_session(const char *path, const char *run)
{
    char expected[128], found[128] = "";
    snprintf(expected, sizeof expected, "/memfd:" FIPS_SESSION_NAME "%s (deleted)", run);
    return readlink(path, found, sizeof found - 1) > 0 && strcmp(found, expected) == 0;
}

static void *map(int fd, size_t size, int64_t offset)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
    return memory == MAP_FAILED ? NULL : memory;
}

struct fips_run *fips_launcher_attach(const char *path, const char *run)
{
    session = NULL;
    periods = NULL;
    session_path = path;
    session_run = run;
    int fd = leads_to_session(path, run) ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    struct fips_session *header = map(fd, sizeof *header, 0);
    struct fips_run *slot = NULL;
    if (header && header->run_bytes == sizeof *slot && !header->closed) {
        uint32_t index = header->slots_taken++;
        if (index < FIPS_SESSION_SLOTS)
            slot = map(fd, sizeof *slot, fips_session_offset(index));
        if (slot && header->monitor_key == fips_session_monitor_key(&fips_settings))
            periods = map(fd, sizeof *periods, fips_session_periods_offset(index));
    }
    close(fd);
    if (slot)
        session = header;
    else
        fips_pages_destroy(header, sizeof *header);
    return slot;
}

bool fips_launcher_will_report(void)
{
    return session && !session->closed;
}

struct fips_periods *fips_launcher_periods(void)
{
    return periods;
}

void fips_launcher_wake(void)
{
    fips_session_wake(session);
}

bool fips_launcher_is_alive(void)
{
    return leads_to_session(session_path, session_run);
}
