#include "launch/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "runtime/run_file.h"
#include "system/usage_format.h"

static const char in_use_objection[] = "another run is writing it";

/* Reports why `path` cannot be written. Returns true if `objection` is NULL. */
static bool raise_objection(const char *path, const char *objection)
{
    if (objection)
        complain("cannot write %s: %s", path, objection);
    return !objection;
}

static const char *objection_to_replacing(const char *path, const struct target *target,
                                          char **argv)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        return "this needs a file, not a pipe";
    if (is_same_file(path, target->path))
        return "it is the program to be run";
    for (argv++; *argv && S_ISREG(status.st_mode); argv++)
        if (is_same_file(path, *argv))
            return "it is one of the program's arguments";
    return NULL;
}

/* Checks that the monitor's file can be written, without truncating it, so that a failure is known
 * before the old capture is overwritten. */
static const char *objection_to_monitor(const struct fips_settings *settings)
{
    int fd = open(settings->monitor, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (fd < 0)
        return strerror(errno);
    struct stat status;
    bool is_regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    bool in_use = is_regular && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(fd);
    if (is_regular && is_same_file(settings->monitor, settings->output))
        return "it is the capture";
    return in_use ? in_use_objection : NULL;
}

static bool begin(struct fips_channel *channel, const char *path, const char *variable,
                  const char *run,
                  int (*open_file)(struct fips_channel *, const char *, const char *, bool *))
{
    *channel = (struct fips_channel){.fd = -1};
    if (!*path)
        return true;
    setenv(variable, path, true);
    bool in_use;
    int error = open_file(channel, path, run, &in_use);
    return raise_objection(path, error ? strerror(error) : in_use ? in_use_objection : NULL);
}

bool outputs_open(struct outputs *outputs, struct fips_settings *settings, const char *run,
                  const struct target *target, char **argv)
{
    fips_settings_anchor_paths(settings);
    const char *capture = settings->output, *monitor = settings->monitor;
    if (!raise_objection(capture, objection_to_replacing(capture, target, argv)) ||
        !raise_objection(monitor, objection_to_replacing(monitor, target, argv)))
        return false;
    struct stat status;
    bool monitor_is_new = *monitor && lstat(monitor, &status) != 0;
    bool opened = (!*monitor || raise_objection(monitor, objection_to_monitor(settings))) &&
                  begin(&outputs->capture, capture, "FIPS_OUTPUT", run, fips_capture_file_open) &&
                  begin(&outputs->monitor, monitor, "FIPS_MONITOR", run, fips_usage_file_open);
    if (!opened && monitor_is_new)
        unlink(monitor);
    return opened;
}
