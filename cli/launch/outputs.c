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
#include "output.h"
#include "runtime/old_file.h"
#include "runtime/run_file.h"
#include "runtime/trial_request.h"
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
    if (objection && fips_is_same_file(path, program))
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
    if ((is_dash(settings->output) || is_dash(settings->monitor)) &&
        (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return raise_objection("standard output", "it is closed, or open only for reading");
    return check(settings->output, program, "-o", "run.jsonl") &&
           check(settings->monitor, program, "--monitor", "usage.dat");
}

static const char *objection_to_replacing(const char *path, const char *trial,
                                          const struct target *target, char **argv)
{
    struct stat status;
    if (stat(path, &status) == 0 && !is_dash(path) &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return "this needs a file, not a pipe; '-' stands for standard output";
    if (would_replace(path, target->path))
        return program_objection;
    if (fips_output_replaces_trial(is_dash(path) ? "/dev/stdout" : path, trial))
        return "it, or its .old, is the file of --try";
    if (would_replace(path, "-"))
        return "it, or its .old, is the program's standard input";
    /* With "-", the program's standard output is no longer ours. */
    for (argv++; *argv; argv++)
        if (strcmp(*argv, "/dev/stdout") != 0 && would_replace(path, *argv))
            return "it, or its .old, is one of the program's arguments";
    return NULL;
}

static bool check_inputs(const char *path, const char *trial, const struct target *target,
                         char **argv)
{
    return raise_objection(is_dash(path) ? "standard output" : path,
                           objection_to_replacing(path, trial, target, argv));
}

/* Checks that the monitor's file can be written, without truncating it, so that a failure is known
 * before the old capture is moved. */
static const char *objection_to_monitor(const struct fips_settings *settings)
{
    int fd = open(settings->monitor, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (fd < 0)
        return strerror(errno);
    close(fd);
    if (fips_is_same_file(settings->monitor, settings->output))
        return "it is the capture";
    if (fips_output_replaces(settings->monitor, settings->output) ||
        fips_output_replaces(settings->output, settings->monitor))
        return "one of it and the capture is the other's .old";
    return fips_file_is_locked(settings->monitor) ? in_use_objection : NULL;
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
                       const char *run)
{
    const char *capture = settings->output, *monitor = settings->monitor;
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
    if (!check_inputs(settings->output, settings->trial, target, argv) ||
        !check_inputs(settings->monitor, settings->trial, target, argv))
        return false;
    bool is_capture = is_dash(settings->output),
         is_relayed = is_capture || is_dash(settings->monitor);
    if (is_relayed && !session->folder)
        return raise_objection("standard output", "that needs a folder in /tmp");
    if (is_relayed)
        snprintf(is_capture ? settings->output : settings->monitor, PATH_MAX, "%s/standard-output",
                 session->folder);
    if (!open_files(outputs, settings, session->run))
        return false;
    if (is_relayed)
        outputs->relay = relay_start(is_capture ? outputs->capture.fd : outputs->monitor.fd);
    return !is_relayed || outputs->relay;
}

/* A file with only its header stays as it is, so that a game which a script has left starting up
 * can still join it. */
static void finish(const struct fips_channel *file, const char *path)
{
    if (file->fd < 0 || file->has_reader || fips_file_is_only_a_header(path))
        return;
    /* The program may have written to the file too, and that is not ours to destroy later. */
    bool is_ours = fips_file_is_ours(path, FIPS_OUTPUT_RUN);
    if (fips_path_is_compressed(path))
        compress_file(file, path, is_ours);
    else if (is_ours && flock(file->fd, LOCK_EX | LOCK_NB) == 0)
        fips_file_seal(file->fd, FIPS_OUTPUT_RUN, fips_file_checksum(file->fd));
}

bool outputs_finish(struct outputs *outputs, const struct fips_settings *settings, bool had_frames)
{
    const char *capture = settings->output;
    if (*capture && !outputs->relay && fips_file_is_only_a_header(capture)) {
        if (had_frames)
            complain("warning: %s got no frames; is it out of the program's reach?", capture);
        if (*outputs->old_capture && access(outputs->old_capture, F_OK) == 0)
            complain("the earlier file is kept as %s", outputs->old_capture);
    }
    bool is_delivered = relay_stop(outputs->relay);
    finish(&outputs->capture, capture);
    finish(&outputs->monitor, settings->monitor);
    return is_delivered;
}
