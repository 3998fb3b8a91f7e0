#include "launch/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "launch/compress.h"
#include "launch/relay.h"
#include "runtime/old_file.h"
#include "runtime/run_file.h"
#include "system/usage_format.h"

static const char in_use_objection[] = "another run is writing it";
static const char program_objection[] = "it is the program to be run";

/* Reports why `path` cannot be written. Returns true if `objection` is NULL. */
static bool raise_objection(const char *path, const char *objection)
{
    if (objection)
        complain("cannot write %s: %s", path, objection);
    return !objection;
}

static bool check(const char *path, const char *program, const char *option, const char *example)
{
    const char *objection = is_dash(path) ? NULL : fips_output_objection(path);
    if (objection && is_same_file(path, program))
        objection = program_objection;
    if (objection) {
        complain("cannot write %s: %s", path, objection);
        complain("%s takes the name of a file to write, as in 'fips %s %s ./game'", option, option,
                 example);
    }
    return !objection;
}

bool outputs_check(const struct fips_settings *settings, const char *program)
{
    if (is_dash(settings->output) && is_dash(settings->monitor))
        return raise_objection("standard output", "-o and --monitor cannot both have it");
    return check(settings->output, program, "-o", "run.jsonl") &&
           check(settings->monitor, program, "--monitor", "usage.dat");
}

static const char *objection_to_replacing(const char *path, const struct target *target,
                                          char **argv)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        return "this needs a file, not a pipe; '-' stands for standard output";
    if (would_replace(path, target->path))
        return program_objection;
    for (argv++; *argv && S_ISREG(status.st_mode); argv++)
        if (!is_dash(*argv) && would_replace(path, *argv))
            return "it, or its .old, is one of the program's arguments";
    return NULL;
}

/* Checks that the monitor's file can be written, without truncating it, so that a failure is known
 * before the old capture is moved. */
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
    if (is_regular && (would_replace(settings->monitor, settings->output) ||
                       would_replace(settings->output, settings->monitor)))
        return "one of it and the capture is the other's .old";
    return in_use ? in_use_objection : NULL;
}

static bool
begin(struct fips_channel *channel, const char *path, const char *variable, const char *run,
      const char *(*open_file)(struct fips_channel *, const char *, const char *, bool *))
{
    *channel = (struct fips_channel){.fd = -1};
    if (!*path)
        return true;
    setenv(variable, path, true);
    bool in_use;
    const char *why = open_file(channel, path, run, &in_use);
    return raise_objection(path, why ? why : in_use ? in_use_objection : NULL);
}

static bool open_files(struct outputs *outputs, const struct fips_settings *settings,
                       const char *run, const struct target *target, char **argv)
{
    const char *capture = settings->output, *monitor = settings->monitor;
    if (!raise_objection(capture, objection_to_replacing(capture, target, argv)) ||
        !raise_objection(monitor, objection_to_replacing(monitor, target, argv)))
        return false;
    struct stat status;
    bool monitor_is_new = *monitor && lstat(monitor, &status) != 0;
    if (!fips_old_file_name(capture, outputs->old_capture))
        *outputs->old_capture = '\0';
    bool opened = (!*monitor || raise_objection(monitor, objection_to_monitor(settings))) &&
                  begin(&outputs->capture, capture, "FIPS_OUTPUT", run, fips_capture_file_open) &&
                  begin(&outputs->monitor, monitor, "FIPS_MONITOR", run, fips_usage_file_open);
    if (!opened && monitor_is_new)
        unlink(monitor);
    return opened;
}

bool outputs_open(struct outputs *outputs, struct fips_settings *settings,
                  const struct session *session, const struct target *target, char **argv)
{
    *outputs = (struct outputs){0};
    fips_settings_anchor_paths(settings);
    bool is_capture = is_dash(settings->output),
         is_relayed = is_capture || is_dash(settings->monitor);
    if (is_relayed && !session->folder)
        return raise_objection("standard output", "that needs a folder in /tmp");
    if (is_relayed)
        snprintf(is_capture ? settings->output : settings->monitor, PATH_MAX, "%s/standard-output",
                 session->folder);
    if (!open_files(outputs, settings, session->run, target, argv))
        return false;
    if (is_relayed)
        outputs->relay = relay_start(is_capture ? outputs->capture.fd : outputs->monitor.fd);
    return !is_relayed || outputs->relay;
}

/* A file with only its header stays plain, so that a game which a script has left starting up can
 * still join it. */
static void finish(const struct fips_channel *file, const char *path)
{
    if (file->fd >= 0 && fips_path_is_compressed(path) && !fips_is_only_a_header(path))
        compress_file(file, path);
}

void outputs_finish(struct outputs *outputs, const struct fips_settings *settings, bool had_frames)
{
    const char *capture = settings->output;
    if (*capture && !outputs->relay && fips_is_only_a_header(capture)) {
        if (had_frames)
            complain("warning: %s got no frames; is it out of the program's reach?", capture);
        if (*outputs->old_capture && access(outputs->old_capture, F_OK) == 0)
            complain("the earlier file is kept as %s", outputs->old_capture);
    }
    relay_stop(outputs->relay);
    finish(&outputs->capture, capture);
    finish(&outputs->monitor, settings->monitor);
}
