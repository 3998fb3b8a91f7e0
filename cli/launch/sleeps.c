#include "launch/sleeps.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "system/files.h"

static struct fips_path task_file(uint32_t pid, uint32_t tid, const char *name)
{
    return fips_path_format("/proc/%" PRIu32 "/task/%" PRIu32 "/%s", pid, tid, name);
}

static char state_of(uint32_t pid, uint32_t tid)
{
    struct fips_path path = task_file(pid, tid, "stat");
    return fips_task_state(&path);
}

/* `wchan` names the kernel function that the thread sleeps in. Those names change with the kernel's
 * version and its compiler, but keep these words. `syscall` would need the right to trace it. */
static enum fips_sleep sleep_of(uint32_t pid, uint32_t tid, char state)
{
    static const struct {
        const char *word;
        enum fips_sleep sleep;
    } words[] = {{"nanosleep", FIPS_SLEEP_TIMER},
                 {"futex", FIPS_SLEEP_LOCK},
                 {"poll", FIPS_SLEEP_EVENTS},
                 {"select", FIPS_SLEEP_EVENTS}};
    if (state == 'D')
        return FIPS_SLEEP_DISK;
    char function[64];
    struct fips_path path = task_file(pid, tid, "wchan");
    if (state == 'S' && fips_file_read(&path, function, sizeof function))
        for (size_t i = 0; i < FIPS_COUNT(words); i++)
            if (strstr(function, words[i].word))
                return words[i].sleep;
    return FIPS_SLEEP_UNKNOWN;
}

/* A toolkit's render thread waits on a lock for as long as the main thread waits for input. But a
 * thread that is held up by a disk may be the one that holds the lock. */
static enum fips_sleep sleep_behind_lock(uint32_t pid)
{
    enum fips_sleep found = sleep_of(pid, pid, state_of(pid, pid));
    if (found != FIPS_SLEEP_EVENTS)
        found = FIPS_SLEEP_LOCK;
    struct fips_path folder = fips_path_format("/proc/%" PRIu32 "/task", pid);
    DIR *tasks = opendir(folder.text);
    for (struct dirent *task; tasks && found != FIPS_SLEEP_DISK && (task = readdir(tasks));) {
        uint32_t tid = (uint32_t)strtoul(task->d_name, NULL, 10);
        if (tid && state_of(pid, tid) == 'D')
            found = FIPS_SLEEP_DISK;
    }
    if (tasks)
        closedir(tasks);
    return found;
}

/* Odd while the thread is in a GL call, and new for each. */
static uint32_t turn_of(const struct fips_breadcrumbs *breadcrumbs, uint32_t tid)
{
    for (size_t i = 0; i < FIPS_BREADCRUMBS; i++)
        if (breadcrumbs->all[i].owner && breadcrumbs->all[i].tid == tid)
            return breadcrumbs->all[i].turn;
    return 0;
}

bool sleeps_look(struct fips_sightings *sightings, uint32_t pid,
                 const struct fips_breadcrumbs *breadcrumbs)
{
    uint32_t now_ms = (uint32_t)(fips_now_ns() / FIPS_MS), tid = sightings->tid;
    if (sightings->looked_ms && now_ms - sightings->looked_ms >= FIPS_STOPPED_LAUNCHER_MS &&
        now_ms - sightings->ended_ms >= FIPS_STOPPED_LAUNCHER_MS)
        fips_sightings_add(sightings, FIPS_SLEEP_STOPPED);
    sightings->looked_ms = now_ms;
    if (!tid)
        return false;
    uint32_t turn = turn_of(breadcrumbs, tid), counts = sightings->counts;
    char state = state_of(pid, tid);
    if (!state)
        sightings->tid = 0;
    if (state == 'T' || state == 't')
        fips_sightings_add(sightings, FIPS_SLEEP_STOPPED);
    if (turn % 2 || fips_sightings_of(counts, FIPS_SLEEP_EVENTS) == FIPS_MOST_SIGHTINGS ||
        fips_sightings_of(counts, FIPS_SLEEP_LOCK) == FIPS_MOST_SIGHTINGS)
        return false;
    enum fips_sleep sleep = sleep_of(pid, tid, state);
    /* Asking every thread is slow, so that waits for a frame's second sighting. */
    if (sleep == FIPS_SLEEP_LOCK && counts)
        sleep = sleep_behind_lock(pid);
    bool is_outside = turn == turn_of(breadcrumbs, tid);
    if (sleep && is_outside)
        fips_sightings_add(sightings, sleep);
    return is_outside && (state == 'S' || state == 'D');
}
