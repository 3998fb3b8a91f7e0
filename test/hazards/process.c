/* Programs that change, or watch, the state of their whole process. */
#include <dirent.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <locale.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "cases.h"
#include "scene.h"

static void decimal_commas(void)
{
    CHECK(setlocale(LC_ALL, ""));
    scene_run();
    char half[8];
    snprintf(half, sizeof(half), "%.1f", 0.5);
    CHECK(strcmp(half, "0,5") == 0);
    CHECK(uselocale(NULL) == LC_GLOBAL_LOCALE);
}

static void forbid_system_call(unsigned number)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {LENGTH(filter), filter};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* Like a browser's GPU process, it lets the driver warm up and then shuts the door. */
static void sandbox(void)
{
    static const unsigned forbidden[] = {SYS_openat, SYS_clone, SYS_clone3, SYS_socket, SYS_execve};
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    for (size_t i = 0; i < LENGTH(forbidden); i++)
        forbid_system_call(forbidden[i]);
    usleep(110 * 1000);
    scene_play(&scene);
}

/* The driver decides what these are; the test compares the output with a bare run's. */
static void list_threads_and_handlers(void)
{
    scene_run();

    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        if (task->d_name[0] != '.')
            puts("a thread");
    }
    closedir(tasks);

    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL)
            printf("signal %d is handled or ignored\n", number);
    }
}

CASES_MAIN(CASE(decimal_commas), CASE(sandbox), CASE(list_threads_and_handlers))
