#include "launch/hangs.h"

#include <inttypes.h>
#include <semaphore.h>
#include <stdlib.h>

#include "cli.h"
#include "launch/thread.h"
#include "model/keys.h"
#include "system/files.h"

enum {
    HANG_S = 5, /* longer than most links, and shorter than the kernel waits before a GPU reset */
    TITLE_COLUMNS = 80
};

struct hangs {
    const struct session *session;
    pthread_t thread;
    sem_t stop;
    struct sighting {
        uint32_t turn, seconds;
        bool is_reported;
    } sightings[FIPS_CALL_MARKS];
};

/* A process that has died, or that Ctrl-Z or a debugger has stopped, leaves its mark as it was. */
static bool is_running(uint32_t pid)
{
    struct fips_path path = fips_path_format("/proc/%" PRIu32 "/stat", pid);
    char status[512];
    const char *name_end =
        fips_file_read(&path, status, sizeof status) ? strrchr(status, ')') : NULL;
    return name_end && name_end[1] && !strchr("TtZX", name_end[2]);
}

static void add_row(struct fips_text *text, const struct fips_catalog *catalog,
                    const struct fips_row *row)
{
    struct fips_text title = {0};
    fips_row_title(catalog, row, &title);
    const char *label = fips_catalog_string(catalog, catalog->names[row->shader].label);
    if (row->shader && *label)
        fips_text_format(&title, " \"%s\"", label);
    fips_text_add(text, "; its latest GPU work: ");
    fips_text_printable(text, fips_text_string(&title), TITLE_COLUMNS);
    fips_text_free(&title);
}

/* False if there is nothing to report after all. */
static bool report(const struct session *session, const struct fips_call_mark *mark)
{
    uint32_t slot = mark->owner - 1, row = mark->row;
    struct fips_run *run = slot < FIPS_SESSION_SLOTS ? session_read(session, slot) : NULL;
    bool hangs = run && is_running(run->catalog.pid);
    if (hangs) {
        const struct fips_catalog *catalog = &run->catalog;
        char name[FIPS_MARKED_NAME_BYTES + 1] = "";
        memcpy(name, mark->name, FIPS_MARKED_NAME_BYTES);
        struct fips_text text = {0};
        fips_text_printable(&text, fips_catalog_string(catalog, catalog->command), TITLE_COLUMNS);
        fips_text_format(&text, " (pid %" PRIu32 ") has been in ", catalog->pid);
        fips_text_printable(&text, name, TITLE_COLUMNS);
        fips_text_format(&text, " for %d s, in frame %" PRIu64, HANG_S, mark->frame);
        if (row && row <= catalog->last_row)
            add_row(&text, catalog, &catalog->rows[row]);
        complain("warning: %s", fips_text_string(&text));
        fips_text_free(&text);
    }
    fips_pages_destroy(run, sizeof *run);
    return hangs;
}

static void look(struct hangs *hangs)
{
    for (size_t i = 0; i < FIPS_CALL_MARKS; i++) {
        const struct fips_call_mark *mark = &hangs->session->header->marks.all[i];
        struct sighting *seen = &hangs->sightings[i];
        uint32_t turn = mark->turn;
        if (turn != seen->turn) {
            if (seen->is_reported)
                complain("that call returned after about %" PRIu32 " s", seen->seconds + 1);
            *seen = (struct sighting){.turn = turn};
        } else if (turn % 2 && ++seen->seconds == HANG_S) {
            seen->is_reported = report(hangs->session, mark);
        }
    }
}

static void *watch(void *data)
{
    struct hangs *hangs = data;
    for (;;) {
        struct timespec next;
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec++;
        if (sem_clockwait(&hangs->stop, CLOCK_MONOTONIC, &next) == 0)
            return NULL;
        look(hangs);
    }
}

struct hangs *hangs_start(const struct session *session)
{
    if (!session->header)
        return NULL;
    struct hangs *hangs = must(calloc(1, sizeof *hangs));
    hangs->session = session;
    sem_init(&hangs->stop, false, 0);
    if (thread_start(&hangs->thread, watch, hangs))
        return hangs;
    free(hangs);
    return NULL;
}

void hangs_stop(struct hangs *hangs)
{
    if (!hangs)
        return;
    sem_post(&hangs->stop);
    pthread_join(hangs->thread, NULL);
    free(hangs);
}
