#include "system/tasks.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "system/files.h"

void fips_tasks_each(void (*visit)(void *data, uint32_t tid), void *data)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (struct dirent *task; (task = readdir(tasks));)
        if (*task->d_name != '.')
            visit(data, (uint32_t)strtoul(task->d_name, NULL, 10));
    closedir(tasks);
}

bool fips_task_name(uint32_t tid, char *name, size_t size)
{
    struct fips_path path = fips_path_format("/proc/self/task/%u/comm", tid);
    if (!fips_file_read(&path, name, size))
        return false;
    name[strcspn(name, "\n")] = '\0';
    return true;
}

uint64_t fips_task_cpu_ns(uint32_t tid)
{
    /* The clock's id, as pthread_getcpuclockid makes it, which needs a pthread_t. */
    enum {
        PER_THREAD_SCHEDULER_CLOCK = 6
    };
    return fips_clock_ns((clockid_t)(~tid << 3 | PER_THREAD_SCHEDULER_CLOCK));
}

uint64_t fips_task_queued_ns(uint32_t tid)
{
    struct fips_path path = fips_path_format("/proc/self/task/%u/schedstat", tid);
    double ns = fips_file_number(&path, 1);
    return ns > 0 ? (uint64_t)ns : 0;
}

static void keep_highest(void *highest, uint32_t tid)
{
    *(uint32_t *)highest = FIPS_MAX(*(uint32_t *)highest, tid);
}

void fips_driver_births_begin(struct fips_driver_births *births)
{
    uint32_t nobody = 0, tid = (uint32_t)syscall(SYS_gettid);
    if (!atomic_compare_exchange_strong(&births->creator, &nobody, tid))
        return;
    fips_task_name(tid, births->name, sizeof births->name);
    fips_tasks_each(keep_highest, &births->after_tid);
}

void fips_driver_births_end(struct fips_driver_births *births)
{
    uint32_t highest = 1;
    if (births->last_tid || births->creator != (uint32_t)syscall(SYS_gettid))
        return;
    fips_tasks_each(keep_highest, &highest);
    births->last_tid = highest;
}

bool fips_driver_births_have(const struct fips_driver_births *births, uint32_t tid,
                             const char *name)
{
    return tid <= births->last_tid && tid > births->after_tid && strcmp(name, births->name) == 0;
}

static void note_optimiser(void *is_optimising, uint32_t tid)
{
    static const char queues[][sizeof ":sh_opt"] = {":shlo", ":sh_opt", ":zcfq"};
    char name[32];
    if (!fips_task_name(tid, name, sizeof name))
        return;
    struct fips_path path = fips_path_format("/proc/self/task/%u/stat", tid);
    for (size_t i = 0; i < FIPS_COUNT(queues); i++)
        *(bool *)is_optimising |= strstr(name, queues[i]) && fips_task_state(&path) == 'R';
}

bool fips_driver_is_optimising(void)
{
    bool is_optimising = false;
    fips_tasks_each(note_optimiser, &is_optimising);
    return is_optimising;
}
