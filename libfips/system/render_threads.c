#include "system/render_threads.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "system/files.h"

enum {
    MOST_INDICES = 32 /* llvmpipe's limit */
};

static void add(struct fips_render_threads *threads, uint32_t id, uint32_t index)
{
    uint32_t count = threads->count, at = count;
    for (uint32_t i = 0; i < count; i++) {
        if (threads->all[i].id == id)
            return;
        at = threads->all[i].id ? at : i;
    }
    if (at == FIPS_MAX_RENDER_THREADS)
        return;
    threads->all[at].index = index % MOST_INDICES;
    threads->indices |= 1U << index % MOST_INDICES;
    threads->all[at].id = id;
    threads->count = FIPS_MAX(count, at + 1);
}

struct named_thread {
    uint32_t id;
    char name[32];
};

/* False at the end. Accepts NULL. */
static bool next_thread(DIR *tasks, struct named_thread *thread)
{
    for (struct dirent *task; tasks && (task = readdir(tasks));) {
        struct fips_path path = fips_path_format("/proc/self/task/%s/comm", task->d_name);
        if (*task->d_name != '.' && fips_file_read(&path, thread->name, sizeof thread->name)) {
            thread->id = (uint32_t)strtoul(task->d_name, NULL, 10);
            thread->name[strcspn(thread->name, "\n")] = '\0';
            return true;
        }
    }
    return false;
}

void fips_render_threads_find(struct fips_render_threads *threads)
{
    static const char prefix[] = "llvmpipe-";
    DIR *tasks = opendir("/proc/self/task");
    for (struct named_thread thread; next_thread(tasks, &thread);)
        if (strncmp(thread.name, prefix, strlen(prefix)) == 0)
            add(threads, thread.id, (uint32_t)strtoul(thread.name + strlen(prefix), NULL, 10));
    if (tasks)
        closedir(tasks);
}

void fips_driver_threads_find(struct fips_render_threads *threads)
{
    static const char queues[][sizeof ":gdrv0"] = {[FIPS_GLTHREAD_INDEX] = ":gl0", ":gdrv0"};
    DIR *tasks = opendir("/proc/self/task");
    for (struct named_thread thread; next_thread(tasks, &thread);) {
        const char *queue = strrchr(thread.name, ':'); /* follows the program's name */
        for (uint32_t i = 0; queue && i < FIPS_COUNT(queues); i++)
            if (strcmp(queue, queues[i]) == 0)
                add(threads, thread.id, i);
    }
    if (tasks)
        closedir(tasks);
}

static bool is_runnable(uint32_t thread_id)
{
    char status[128];
    struct fips_path path = fips_path_format("/proc/self/task/%u/stat", thread_id);
    const char *name_end =
        fips_file_read(&path, status, sizeof status) ? strrchr(status, ')') : NULL;
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

bool fips_driver_is_optimising(void)
{
    static const char queues[][sizeof ":sh_opt"] = {":shlo", ":sh_opt", ":zcfq"};
    bool is_optimising = false;
    DIR *tasks = opendir("/proc/self/task");
    for (struct named_thread thread; !is_optimising && next_thread(tasks, &thread);)
        for (size_t i = 0; i < FIPS_COUNT(queues); i++)
            is_optimising |= strstr(thread.name, queues[i]) && is_runnable(thread.id);
    if (tasks)
        closedir(tasks);
    return is_optimising;
}

/* As pthread_getcpuclockid makes it, which needs a pthread_t. */
static clockid_t clock_of(uint32_t thread_id)
{
    enum {
        PER_THREAD_SCHEDULER_CLOCK = 6
    };
    return (clockid_t)(~thread_id << 3 | PER_THREAD_SCHEDULER_CLOCK);
}

struct fips_render_work fips_render_threads_read(struct fips_render_threads *threads,
                                                 struct fips_render_clocks *clocks)
{
    struct fips_render_work work = {0};
    uint64_t by_index_ns[MOST_INDICES] = {0};
    uint32_t count = threads->count;
    for (uint32_t i = 0; i < count; i++) {
        struct fips_render_thread *thread = &threads->all[i];
        uint64_t ns = thread->id ? fips_clock_ns(clock_of(thread->id)) : 0;
        if (!ns)
            thread->id = 0;
        uint64_t more_ns = i < clocks->count ? fips_minus_or_zero(ns, clocks->ns[i]) : 0;
        clocks->ns[i] = ns;
        work.total_ns += more_ns;
        by_index_ns[thread->index] += more_ns;
        work.busiest_ns = FIPS_MAX(work.busiest_ns, by_index_ns[thread->index]);
    }
    clocks->count = count;
    return work;
}
