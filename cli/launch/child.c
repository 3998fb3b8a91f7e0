#include "launch/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

static const int relayed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

static _Noreturn void execute(const char *path, char **argv)
{
    /* SIGKILL is the one signal that we cannot relay. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(path, argv);
    int error = errno;
    if (error == ENOENT)
        complain("cannot run %s: its interpreter is missing, or its #! line ends in CRLF", path);
    else
        complain("cannot run %s: %s", path, strerror(error));
    _exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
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

    pid_t child = fork();
    if (child == 0) {
        signal(SIGCHLD, inherited_on_child);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execute(path, argv);
    }
    if (child < 0) {
        complain("cannot start %s: %s", path, strerror(errno));
        return -1;
    }
    /* A failed write to stderr must not kill us, which would hide the program's exit status. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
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
