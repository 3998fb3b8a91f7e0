#include "launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

static const int relayed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

/* A helper thread may have held the allocator's lock at the fork, and nothing in the child would
 * release it. So the child only makes system calls, and the parent puts a failure into words. */
static _Noreturn void execute(const char *path, char **argv, int error_pipe)
{
    /* SIGKILL is the one signal that we cannot relay. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(path, argv);
    int error = errno;
    bool is_told = write(error_pipe, &error, sizeof error) == sizeof error;
    _exit(is_told && error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static void explain_failure(const char *path, int error)
{
    if (error == ENOENT)
        complain("cannot run %s: its interpreter is missing, or its #! line ends in CRLF", path);
    else
        complain("cannot run %s: %s", path, strerror(error));
}

static int wait_relaying(pid_t child, const sigset_t *signals)
{
    for (;;) {
        siginfo_t info;
        int number = sigwaitinfo(signals, &info), status;
        if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child)
            return status;
        if (number < 0 || number == SIGCHLD)
            continue;
        /* The terminal has sent Ctrl-C to the program too. */
        bool from_keyboard = info.si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
        if (!from_keyboard && info.si_pid != child)
            kill(child, number);
    }
}

int child_run(const char *path, char **argv)
{
    sigset_t signals, inherited_mask;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < FIPS_COUNT(relayed); i++)
        sigaddset(&signals, relayed[i]);
    sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
    void (*inherited_on_child)(int) = signal(SIGCHLD, SIG_DFL);

    int error_pipe[2];
    pid_t child = pipe2(error_pipe, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        signal(SIGCHLD, inherited_on_child);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execute(path, argv, error_pipe[1]);
    }
    if (child < 0) {
        complain("cannot start %s: %s", path, strerror(errno));
        return -1;
    }
    /* A failed write to stderr must not kill us, which would hide the program's exit status. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    close(error_pipe[1]);
    int error;
    bool has_failed = read(error_pipe[0], &error, sizeof error) == sizeof error;
    close(error_pipe[0]);
    if (has_failed)
        explain_failure(path, error);
    return wait_relaying(child, &signals);
}

int child_mirror_status(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    int number = WTERMSIG(status);
    /* Our core dump would overwrite the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}
