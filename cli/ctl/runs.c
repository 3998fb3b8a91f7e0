#include "ctl/runs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"
#include "system/session.h"

struct pids {
    uint32_t *all;
    size_t count;
};

static void add_pid(void *data, uint32_t pid)
{
    struct pids *pids = data;
    pids->all = must(reallocarray(pids->all, pids->count + 1, sizeof *pids->all));
    size_t at = pids->count++;
    for (; at && pids->all[at - 1] > pid; at--)
        pids->all[at] = pids->all[at - 1];
    pids->all[at] = pid;
}

/* The first entry of /proc/PID/`file` that begins with `prefix`, or NULL. Free it. */
static char *find_in_proc(uint32_t pid, const char *file, char separator, const char *prefix)
{
    char *path = format_string("/proc/%" PRIu32 "/%s", pid, file), *entry = NULL;
    FILE *entries = fopen(path, "re");
    free(path);
    size_t size = 0;
    while (entries && getdelim(&entry, &size, separator, entries) > 0) {
        if (strncmp(entry, prefix, strlen(prefix)) == 0) {
            fclose(entries);
            *strchrnul(entry, separator) = '\0';
            return entry;
        }
    }
    if (entries)
        fclose(entries);
    free(entry);
    return NULL;
}

static bool was_launched_by(uint32_t pid, uint32_t launcher)
{
    char *prefix = format_string(FIPS_SESSION_VARIABLE "=/proc/%" PRIu32 "/", launcher);
    char *variable = find_in_proc(pid, "environ", '\0', prefix);
    bool found = variable;
    free(variable);
    free(prefix);
    return found;
}

static struct pids meant_by(const struct pids *running, uint32_t pid)
{
    struct pids meant = {0};
    for (size_t i = 0; i < running->count; i++)
        if (!pid || running->all[i] == pid || was_launched_by(running->all[i], pid))
            add_pid(&meant, running->all[i]);
    return meant;
}

static void list(const struct pids *pids)
{
    for (size_t i = 0; i < pids->count; i++) {
        char *command = find_in_proc(pids->all[i], "comm", '\n', "");
        complain("  --pid %-8" PRIu32 " %s", pids->all[i], command ? command : "");
        free(command);
    }
}

bool run_find(struct run *run, uint32_t pid)
{
    fips_sockets_folder(run->folder);
    struct pids running = {0};
    if (lstat(run->folder, &(struct stat){0}) == 0 || errno != ENOENT) {
        const char *objection = fips_sockets_objection(run->folder);
        if (objection) {
            complain("cannot use %s: %s", run->folder, objection);
            return false;
        }
        fips_sockets_sweep(run->folder, add_pid, &running);
    }
    struct pids meant = meant_by(&running, pid);
    if (meant.count == 1) {
        run->pid = meant.all[0];
    } else if (meant.count) {
        complain("several programs are running with --control; choose one:");
        list(&meant);
    } else if (running.count) {
        complain("process %" PRIu32 " is not running with --control; these are:", pid);
        list(&running);
    } else {
        complain("no program is running with --control, or it has no OpenGL context yet "
                 "(looked in %s)",
                 run->folder);
    }
    free(running.all);
    free(meant.all);
    return meant.count == 1;
}
