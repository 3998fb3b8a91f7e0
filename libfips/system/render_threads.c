#include "system/render_threads.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "system/tasks.h"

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

static void add_if_rasteriser(void *threads, uint32_t tid)
{
    static const char prefix[] = "llvmpipe-";
    char name[32];
    if (fips_task_name(tid, name, sizeof name) && strncmp(name, prefix, strlen(prefix)) == 0)
        add(threads, tid, (uint32_t)strtoul(name + strlen(prefix), NULL, 10));
}

void fips_render_threads_find(struct fips_render_threads *threads)
{
    fips_tasks_each(add_if_rasteriser, threads);
}

struct fips_render_work fips_render_threads_read(struct fips_render_threads *threads,
                                                 struct fips_render_clocks *clocks)
{
    struct fips_render_work work = {0};
    uint64_t by_index_ns[MOST_INDICES] = {0};
    uint32_t count = threads->count;
    for (uint32_t i = 0; i < count; i++) {
        struct fips_render_thread *thread = &threads->all[i];
        uint64_t ns = thread->id ? fips_task_cpu_ns(thread->id) : 0;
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
