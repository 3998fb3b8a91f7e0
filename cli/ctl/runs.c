/* Finds the running program that fips ctl or fips top should connect to. */
#include "ctl/client.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"
#include "runtime/sockets.h"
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
    bool found = false;
    while (entries && !found && getdelim(&entry, &size, separator, entries) > 0) {
        *strchrnul(entry, separator) = '\0';
        found = strncmp(entry, prefix, strlen(prefix)) == 0;
    }
    if (entries)
        fclose(entries);
    if (found)
        return entry;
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

static void list(const struct pids *pids)
{
    for (size_t i = 0; i < pids->count; i++) {
        char *command = find_in_proc(pids->all[i], "comm", '\n', "");
        char *word = shell_word(command ? command : "");
        complain("  --pid %-8" PRIu32 " %s", pids->all[i], word);
        free(word);
        free(command);
    }
}

uint32_t run_find(const char *folder, uint32_t pid)
{
    struct pids running = {0}, meant = {0};
    if (lstat(folder, &(struct stat){0}) == 0 || errno != ENOENT) {
        const char *objection = fips_sockets_objection(folder);
        if (objection) {
            complain("cannot use %s: %s", folder, objection);
            return 0;
        }
        fips_sockets_sweep(folder, add_pid, &running);
    }
    for (size_t i = 0; i < running.count; i++)
        if (!pid || running.all[i] == pid || was_launched_by(running.all[i], pid))
            add_pid(&meant, running.all[i]);
    uint32_t found = meant.count == 1 ? meant.all[0] : 0;
    if (meant.count > 1) {
        complain("several programs are running with --control; choose one:");
        list(&meant);
    } else if (!running.count) {
        complain("no program is running with --control, or it has no OpenGL context yet "
                 "(looked in %s)",
                 folder);
    } else if (!found) {
        complain("process %" PRIu32 " is not running with --control; these are:", pid);
        list(&running);
    }
    free(running.all);
    free(meant.all);
    return found;
}
