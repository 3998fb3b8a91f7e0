/* The library's side of system/session.h. */
#pragma once

#include "system/session.h"

/* Set the strings, which must last, and zero the rest. */
struct fips_launcher {
    const char *path, *run, *folder; /* from FIPS_SESSION, FIPS_RUN and FIPS_RUN_FOLDER */
    uint32_t pid;                 /* ours, as the launcher sees it; set by fips_launcher_attach */
    struct fips_session *session; /* NULL unless this process has a slot */
    struct fips_ring *ring;       /* likewise */
    uint32_t slot;
    struct fips_periods *periods; /* NULL unless the launcher writes its usage */
};

/* Takes a slot, unless there is no launcher, or it has none left. */
void fips_launcher_attach(struct fips_launcher *launcher, const struct fips_settings *settings);

/* Whether a launcher will print this process's final report. */
static inline bool fips_launcher_will_report(const struct fips_launcher *launcher)
{
    return launcher->session && !launcher->session->closed;
}

/* Slow: it looks in /proc, or connects. */
bool fips_launcher_is_alive(const struct fips_launcher *launcher);
