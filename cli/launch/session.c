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
    session->header->run_bytes = sizeof(struct fips_run);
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

static bool catalog_is_sound(struct fips_catalog *catalog)
{
    if (catalog->last_name >= FIPS_MAX_NAMES || catalog->last_row >= FIPS_MAX_ROWS)
        return false;
    catalog->strings[FIPS_MAX_STRING_BYTES - 1] = '\0';
    if (!fips_objects_are_sound(&catalog->objects))
        catalog->objects.count = 0;
    bool sound = (catalog->command | catalog->renderer) < FIPS_MAX_STRING_BYTES;
    for (uint32_t id = 1; id <= catalog->last_name; id++)
        sound &= fips_name_is_sound(&catalog->names[id], id);
    for (uint32_t id = 1; id <= catalog->last_row; id++)
        sound &= fips_row_is_sound(catalog, &catalog->rows[id]);
    return sound;
}

struct fips_run *session_read(const struct session *session, uint32_t slot)
{
    struct fips_run *run = must(fips_pages_create(sizeof *run));
    /* Most of a slot was never touched, and is skipped as holes. */
    off_t start = fips_session_offset(slot), end = start + (off_t)sizeof *run;
    for (off_t at = start; (at = lseek(session->fd, at, SEEK_DATA)) >= 0 && at < end;) {
        off_t hole = lseek(session->fd, at, SEEK_HOLE);
        ssize_t length =
            pread(session->fd, (char *)run + (at - start), (size_t)(FIPS_MIN(hole, end) - at), at);
        if (length <= 0)
            break;
        at += length;
    }
    if (catalog_is_sound(&run->catalog) && fips_totals_are_sound(&run->totals, &run->catalog))
        return run;
    fips_pages_destroy(run, sizeof *run);
    return NULL;
}

void session_destroy(struct session *session)
{
    server_stop(session->server);
    run_folder_destroy(session->folder);
    fips_pages_destroy(session->header, sizeof *session->header);
    if (session->fd >= 0)
        close(session->fd);
}
