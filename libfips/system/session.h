/* Memory that the launcher shares with the processes of a run. Each has a slot: a ring for its
 * records, and after all the rings its periods, for --monitor. */
#pragma once

#include <linux/futex.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/util.h"
#include "runtime/channel.h"
#include "runtime/settings.h"
#include "system/breadcrumbs.h"
#include "system/periods.h"
#include "system/ring.h"

/* The variable holds a path to the memory, whose name ends with the run's id. */
#define FIPS_SESSION_VARIABLE "FIPS_SESSION"
#define FIPS_SESSION_NAME "fips-"

/*
 * A process in a container cannot open that path, so the launcher also listens in a folder under
 * /tmp, which Steam's container shares. A request is one byte. The reply is the caller's process id
 * as the launcher sees it, in 32 bits, with a descriptor attached if there is one to give.
 */
#define FIPS_RUN_FOLDER_VARIABLE "FIPS_RUN_FOLDER"

enum {
    FIPS_LAUNCHER_SOCKET = 1 /* its number in that folder, for runtime/sockets.h */
};

enum fips_launcher_request {
    FIPS_ASK_MEMORY = 'm',
    FIPS_ASK_LISTENER = 'l', /* a control socket, bound where fips ctl looks */
    FIPS_TELL_NESTED = 'n',  /* from another launcher, which takes over what it starts */
};

/* Tells one run from the next, so that a capture is replaced by a new run only. */
#define FIPS_RUN_VARIABLE "FIPS_RUN"

enum {
    FIPS_SESSION_SLOTS = 256,
    FIPS_SESSION_LAYOUT = 5, /* changes whenever anything in this memory does */
    FIPS_SESSION_ALIGNMENT = FIPS_LARGEST_PAGE_BYTES,
    FIPS_SESSION_PERIODS_BYTES =
        (sizeof(struct fips_periods) / FIPS_SESSION_ALIGNMENT + 1) * FIPS_SESSION_ALIGNMENT,
};

struct fips_session {
    uint32_t layout;
    uint32_t analysis_key;
    uint32_t sampling; /* enum fips_sampling */
    _Atomic uint32_t slots_taken;
    _Atomic uint32_t closed; /* the launcher has reported; latecomers report for themselves */
    uint32_t monitor_key;    /* 0 unless the launcher writes usage */
    _Atomic uint32_t wakeups;
    struct fips_breadcrumbs breadcrumbs;
};

_Static_assert(sizeof(struct fips_session) <= FIPS_SESSION_ALIGNMENT, "the slots come next");

static inline int64_t fips_session_offset(uint32_t slot)
{
    return FIPS_SESSION_ALIGNMENT + (int64_t)slot * (int64_t)sizeof(struct fips_ring);
}

static inline int64_t fips_session_periods_offset(uint32_t slot)
{
    return fips_session_offset(FIPS_SESSION_SLOTS) + (int64_t)slot * FIPS_SESSION_PERIODS_BYTES;
}

/* Identifies the output files. A script may give a process other files than the launcher's, and
 * that process writes its own usage. */
static inline uint32_t fips_session_monitor_key(const struct fips_settings *settings)
{
    uint64_t hash = fips_hash(FIPS_HASH_START, settings->monitor, strlen(settings->monitor) + 1);
    return fips_hash_short(fips_hash(hash, settings->output, strlen(settings->output)));
}

/* Identifies what a live analysis depends on. A script may give a process other settings than the
 * launcher's, and that process analyses itself. `capture` is closed if there is none. */
static inline uint32_t fips_session_analysis_key(const struct fips_settings *settings,
                                                 const struct fips_channel *capture)
{
    bool has_capture = capture->fd >= 0;
    const uint64_t words[] = {(uint64_t)((settings->interval_s + 1) * 1e6),
                              settings->period,
                              (uint64_t)settings->by,
                              settings->quiet,
                              settings->verbose,
                              has_capture ? capture->device : 0,
                              has_capture ? capture->inode : 0};
    uint64_t hash = FIPS_HASH_START;
    for (size_t i = 0; i < FIPS_COUNT(words); i++)
        hash = fips_hash_word(hash, words[i]);
    return fips_hash_short(hash);
}

/* A futex takes no descriptor in the program, and sandboxes allow it. */
static inline void fips_session_wake(struct fips_session *session)
{
    session->wakeups++;
    syscall(SYS_futex, &session->wakeups, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static inline void fips_session_wait(struct fips_session *session, uint32_t seen_wakeups)
{
    syscall(SYS_futex, &session->wakeups, FUTEX_WAIT, seen_wakeups, NULL, NULL, 0);
}
