#include "sinks/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"
#include "runtime/sockets.h"

/* The launcher may be gone, and its process id reused. */
static bool is_in_proc(const struct fips_launcher *launcher)
{
    char expected[128], found[128] = "";
    snprintf(expected, sizeof expected, "/memfd:" FIPS_SESSION_NAME "%s (deleted)", launcher->run);
    return readlink(launcher->path, found, sizeof found - 1) > 0 && strcmp(found, expected) == 0;
}

bool fips_launcher_is_alive(const struct fips_launcher *launcher)
{
    if (is_in_proc(launcher))
        return true;
    if (!*launcher->folder)
        return false;
    int fd = fips_socket_connect(launcher->folder, FIPS_LAUNCHER_SOCKET);
    if (fd < 0)
        return errno == EAGAIN;
    close(fd);
    return true;
}

/* A PID namespace may come without a /proc of its own. */
static bool proc_has_our_pid(void)
{
    char self[16] = "";
    return readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid();
}

static int open_memory(struct fips_launcher *launcher)
{
    uint32_t seen_pid = 0;
    int fd =
        is_in_proc(launcher) && proc_has_our_pid() ? open(launcher->path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0 && *launcher->path)
        fd = fips_socket_ask(launcher->folder, FIPS_LAUNCHER_SOCKET, FIPS_ASK_MEMORY, &seen_pid);
    launcher->pid = seen_pid ? seen_pid : (uint32_t)getpid();
    return fd;
}

static void *map(int fd, size_t size, int64_t offset)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
    return memory == MAP_FAILED ? NULL : memory;
}

void fips_launcher_attach(struct fips_launcher *launcher, const struct fips_settings *settings)
{
    int fd = open_memory(launcher);
    if (fd < 0)
        return;
    struct fips_session *header = map(fd, sizeof *header, 0);
    struct fips_ring *ring = NULL;
    if (header && header->layout == FIPS_SESSION_LAYOUT && !header->closed) {
        uint32_t index = launcher->slot = header->slots_taken++;
        if (index < FIPS_SESSION_SLOTS)
            ring = map(fd, sizeof *ring, fips_session_offset(index));
        if (ring && header->monitor_key == fips_session_monitor_key(settings))
            launcher->periods =
                map(fd, sizeof *launcher->periods, fips_session_periods_offset(index));
    }
    close(fd);
    if (ring)
        launcher->session = header;
    else
        fips_pages_destroy(header, sizeof *header);
    launcher->ring = ring;
}
