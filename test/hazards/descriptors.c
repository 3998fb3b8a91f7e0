/* Programs that take over descriptors, or leave fips nowhere to write. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "cases.h"
#include "scene.h"

/* Far enough to find a descriptor that was moved out of the way. */
static int descriptor_limit(void)
{
    long limit = sysconf(_SC_OPEN_MAX);
    return limit < 65536 ? limit : 65536;
}

/* Puts the program's own file on every descriptor in use from `first` on. A hardware driver needs
 * its devices, so only files and pipes are taken. */
static void take_over_from(int first)
{
    int own = open(case_argument, O_WRONLY | O_CREAT, 0600);
    CHECK(own >= 0);
    for (int fd = first, limit = descriptor_limit(); fd < limit; fd++) {
        struct stat status;
        if (fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)))
            CHECK(dup2(own, fd) == fd);
    }
}

static void take_over_before_gl(void)
{
    take_over_from(STDERR_FILENO + 1);
    scene_run();
}

static void take_over_between_plays(int first)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    /* A capture may lag by 100 ms, and catches up at the next frame. */
    usleep(110 * 1000);
    scene_play(&scene);
    take_over_from(first);
    scene_play(&scene);
}

static void take_over_while_drawing(void)
{
    take_over_between_plays(STDERR_FILENO + 1);
}

static void take_over_stderr_too(void)
{
    take_over_between_plays(STDERR_FILENO);
}

static void list_inheritable(void)
{
    scene_run();
    for (int fd = 0, limit = descriptor_limit(); fd < limit; fd++) {
        if (fcntl(fd, F_GETFD) == 0)
            printf("%d would survive exec\n", fd);
    }
}

static void check_signal_untouched(int number)
{
    struct sigaction action;
    sigset_t blocked;
    CHECK(sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, number));
}

static void keep_default_signals(void)
{
    scene_run();
    check_signal_untouched(SIGPIPE);
    check_signal_untouched(SIGXFSZ);
}

static void limit_file_size(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, 1}) == 0);
    usleep(110 * 1000);
    scene_play(&scene);
    check_signal_untouched(SIGXFSZ);
}

CASES_MAIN(CASE(take_over_before_gl), CASE(take_over_while_drawing), CASE(take_over_stderr_too),
           CASE(list_inheritable), CASE(keep_default_signals), CASE(limit_file_size))
