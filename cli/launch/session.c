#include "launch/session.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli.h"
#include "launch/run_folder.h"
#include "launch/server.h"

static bool resize(int fd)
{
    /* A file size limit applies here too, and must not kill us. */
    void (*before)(int) = signal(SIGXFSZ, SIG_IGN);
    bool resized = ftruncate(fd, fips_session_periods_offset(FIPS_SESSION_SLOTS)) == 0;
    signal(SIGXFSZ, before);
    return resized;
}

static void create_memory(struct session *session)
{
    unsetenv(FIPS_SESSION_VARIABLE);
    char *name = format_string(FIPS_SESSION_NAME "%s", session->run);
    session->fd = memfd_create(name, MFD_CLOEXEC);
    free(name);
    if (session->fd < 0 || !resize(session->fd))
        return;
    void *header =
        mmap(NULL, sizeof *session->header, PROT_READ | PROT_WRITE, MAP_SHARED, session->fd, 0);
    if (header == MAP_FAILED)
        return;
    session->header = header;
    session->header->layout = FIPS_SESSION_LAYOUT;
    char *path = format_string("/proc/%d/fd/%d", getpid(), session->fd);
    setenv(FIPS_SESSION_VARIABLE, path, true);
    free(path);
}

void session_create(struct session *session)
{
    *session = (struct session){0};
    snprintf(session->run, sizeof session->run, "%x-%" PRIx64, getpid(), fips_now_ns());
    setenv(FIPS_RUN_VARIABLE, session->run, true);
    create_memory(session);
    session->folder = run_folder_create();
    session->server = server_start(session->folder, session->header ? session->fd : -1);
}

uint32_t session_close(struct session *session)
{
    session->saw_nested = server_stop(session->server);
    session->server = NULL;
    if (!session->header)
        return 0;
    session->header->closed = true;
    uint32_t taken = session->header->slots_taken;
    return FIPS_MIN(taken, FIPS_SESSION_SLOTS);
}

void session_destroy(struct session *session)
{
    server_stop(session->server);
    run_folder_destroy(session->folder);
    fips_pages_destroy(session->header, sizeof *session->header);
    if (session->fd >= 0)
        close(session->fd);
}
