#include "diff/turns.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli.h"

static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
/* How long a command has to clean up after SIGTERM. */
static const uint64_t grace_ns = 2 * FIPS_SECOND;

const char *turns_name(enum side side)
{
    return side == BEFORE ? "the BEFORE command" : "the AFTER command";
}

char *turns_path(const struct turns *turns, enum side side, size_t round)
{
    return format_string("%s/%s-%zu.jsonl", turns->folder, side == BEFORE ? "before" : "after",
                         round + 1);
}

bool turns_begin(struct turns *turns)
{
    sigemptyset(&turns->awaited);
    sigaddset(&turns->awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < FIPS_COUNT(interrupts); i++) {
        /* A blocked signal is delivered even if it is ignored, as under nohup. */
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&turns->awaited, interrupts[i]);
    }
    sigprocmask(SIG_BLOCK, &turns->awaited, &turns->inherited_mask);
    turns->deadline_ns = fips_now_ns() + (uint64_t)(turns->limit_s * FIPS_SECOND);

    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    turns->folder = format_string("%s/fips-diff-XXXXXX", parent);
    if (mkdtemp(turns->folder))
        return true;
    complain("cannot make a folder for the captures in %s: %s", parent, strerror(errno));
    free(turns->folder);
    return false;
}

void turns_end(struct turns *turns)
{
    DIR *folder = opendir(turns->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(turns->folder);
    free(turns->folder);
    sigprocmask(SIG_SETMASK, &turns->inherited_mask, NULL);
}

/* In the child. It gets a process group, so that all that the shell starts can be ended. Its output
 * goes to stderr, since stdout is for the result. */
static _Noreturn void execute(const struct turns *turns, enum side side, const char *path)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Outside the terminal's foreground group, writing to it could otherwise stop the command. */
    signal(SIGTTOU, SIG_IGN);
    sigprocmask(SIG_SETMASK, &turns->inherited_mask, NULL);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        execl("/proc/self/exe", "fips", "--quiet", "--output", path, "--by",
              fips_by_words[turns->by], "--", "/bin/sh", "-c", turns->commands[side], NULL);
    complain("cannot start fips: %s", strerror(errno));
    _exit(EXIT_LAUNCH_FAILED);
}

/* Returns SIGCHLD once the child has ended, or else the signal that came first, or 0 at the
 * deadline. The child is not reaped, so the number of its group cannot be reused. */
static int await(const struct turns *turns, pid_t child, uint64_t deadline_ns)
{
    for (uint64_t now_ns; (now_ns = fips_now_ns()) < deadline_ns;) {
        uint64_t left_ns = deadline_ns - now_ns;
        struct timespec left = {(time_t)(left_ns / FIPS_SECOND), (long)(left_ns % FIPS_SECOND)};
        int number = sigtimedwait(&turns->awaited, NULL, &left);
        if (number > 0 && number != SIGCHLD)
            return number;
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid)
            return SIGCHLD;
    }
    return 0;
}

static bool has_frames(const char *path)
{
    struct stat file;
    struct capture capture;
    if (stat(path, &file) < 0 || !file.st_size ||
        !capture_load(&capture, path, &(struct capture_options){.quiet = true}))
        return false;
    size_t count;
    free(capture_sources(&capture, &count));
    capture_free(&capture);
    return count;
}

/* False after a complaint. */
static bool check_run(const struct turns *turns, enum side side, int status, const char *path)
{
    const char *name = turns_name(side), *command = turns->commands[side];
    if (WIFSIGNALED(status))
        complain("%s was killed by signal %d (%s): %s", name, WTERMSIG(status),
                 strsignal(WTERMSIG(status)), command);
    else if (WEXITSTATUS(status))
        complain("%s exited with status %d: %s", name, WEXITSTATUS(status), command);
    else if (!has_frames(path))
        complain("%s drew no OpenGL frame: %s", name, command);
    else
        return true;
    return false;
}

/* As turns_run, for one run. */
static bool run_one(struct turns *turns, enum side side, const char *path)
{
    pid_t child = fork();
    if (child == 0)
        execute(turns, side, path);
    if (child < 0) {
        complain("cannot start %s: %s", turns_name(side), strerror(errno));
        return false;
    }
    setpgid(child, child); /* here too, in case it is signalled before it has run */
    int event = await(turns, child, turns->deadline_ns), status = 0;
    if (event != SIGCHLD) {
        turns->stop = event ? STOP_INTERRUPTED : STOP_TIME_LIMIT;
        turns->signal = event;
        kill(-child, SIGTERM);
        await(turns, child, fips_now_ns() + grace_ns);
        kill(-child, SIGKILL);
    }
    waitpid(child, &status, 0);
    if (turns->stop == STOP_TIME_LIMIT && !turns->rounds)
        complain("%s had not ended at the time limit of %g s; make it exit by itself, or raise "
                 "--time-limit: %s",
                 turns_name(side), turns->limit_s, turns->commands[side]);
    return turns->stop ? turns->rounds > 0 : check_run(turns, side, status, path);
}

/* The order is AB BA AB BA, so that a machine which warms up steadily favours neither side, and
 * each command follows itself about as often as it follows the other. */
bool turns_run(struct turns *turns, size_t rounds)
{
    bool ok = true;
    while (ok && !turns->stop && turns->rounds < rounds) {
        for (size_t turn = 0; ok && !turns->stop && turn < SIDE_COUNT; turn++) {
            enum side side = (turns->rounds + turn) % SIDE_COUNT;
            char *path = turns_path(turns, side, turns->rounds);
            ok = run_one(turns, side, path);
            free(path);
        }
        turns->rounds += ok && !turns->stop;
    }
    return ok;
}
