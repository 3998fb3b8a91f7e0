#include "recorder/thread_loads.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"

enum {
    TIME_PER_COST = 1000 /* from one reading or search to the next, so that each takes 0.1% */
};
/* This pays for asking about the sandbox. Even so, a reading is in every frame at 60 fps, and in
 * any frame that a player notices. */
static const uint64_t least_interval_ns = 12 * FIPS_US * TIME_PER_COST;
/* To open and read a thread's file in /proc, with cold caches. */
static const uint64_t queue_reading_cost_ns = 40 * FIPS_US;
/* Less may be the error of clocks that are not read at one instant. */
static const int64_t least_unexplained_ns = FIPS_MS;

static void set_name(struct fips_thread_loads *loads, uint32_t id, const char *name)
{
    struct fips_thread_name *thread = &loads->catalog->threads[id];
    fips_thread_set_name(
        thread, name, loads->births && fips_driver_births_have(loads->births, thread->tid, name));
    loads->has_glthread |= thread->kind == FIPS_THREAD_GLTHREAD;
    FIPS_TELL_SINKS(loads->sinks, thread, id);
}

static uint16_t find(const struct fips_thread_loads *loads, uint32_t tid)
{
    for (uint32_t id = 1; id <= loads->catalog->last_thread; id++)
        if (loads->catalog->threads[id].tid == tid && loads->meters[id].is_live)
            return (uint16_t)id;
    return 0;
}

/* A program that starts a thread for each job would soon fill the table, so a thread takes the
 * place of one of its name that has ended. */
static uint16_t find_or_add(struct fips_thread_loads *loads, uint32_t tid, bool may_look)
{
    struct fips_catalog *catalog = loads->catalog;
    uint32_t id = find(loads, tid);
    char name[2 * FIPS_THREAD_NAME_BYTES] = "";
    if (id || loads->live_count == FIPS_MAX_THREADS - 1)
        return (uint16_t)id;
    int saved_errno = errno;
    if (may_look)
        fips_task_name(tid, name, sizeof name);
    errno = saved_errno;
    for (id = 1; id <= catalog->last_thread; id++)
        if (!loads->meters[id].is_live && strcmp(catalog->threads[id].name, name) == 0)
            break;
    if (id == FIPS_MAX_THREADS)
        return 0;
    catalog->last_thread = FIPS_MAX(catalog->last_thread, id);
    catalog->threads[id].tid = tid;
    loads->meters[id] = (struct fips_thread_meter){.is_live = true};
    loads->live_count++;
    set_name(loads, id, name);
    return (uint16_t)id;
}

static void visit(void *loads, uint32_t tid)
{
    find_or_add(loads, tid, true);
}

bool fips_thread_loads_start(struct fips_thread_loads *loads)
{
    bool is_threaded = false;
    fips_tasks_each(visit, loads);
    for (uint32_t id = 1; id <= loads->catalog->last_thread; id++)
        is_threaded |= fips_thread_takes_over_calls(&loads->catalog->threads[id]);
    return is_threaded;
}

/* Threads are named after they start, so the name is read again whenever the work has doubled. */
static void check_name(struct fips_thread_loads *loads, uint32_t id)
{
    struct fips_thread_meter *meter = &loads->meters[id];
    struct fips_thread_name *thread = &loads->catalog->threads[id];
    char name[2 * FIPS_THREAD_NAME_BYTES];
    if (meter->cpu_ns < 2 * meter->named_at_ns)
        return;
    meter->named_at_ns = meter->cpu_ns;
    if (fips_task_name(thread->tid, name, sizeof name) && strcmp(name, thread->name) != 0)
        set_name(loads, id, name);
}

/* Returns the thread's CPU time since it was last read. */
static uint64_t read_meter(struct fips_thread_loads *loads, uint32_t id,
                           const struct fips_thread_clock *clock)
{
    struct fips_thread_meter *meter = &loads->meters[id];
    uint32_t tid = loads->catalog->threads[id].tid;
    uint64_t cpu_ns = tid == clock->tid ? FIPS_MAX(clock->read_cpu_ns, 1) : fips_task_cpu_ns(tid),
             more_ns = fips_minus_or_zero(cpu_ns, meter->cpu_ns);
    meter->is_live = cpu_ns;
    loads->live_count -= !cpu_ns;
    meter->cpu_ns += more_ns;
    meter->unlisted_ns += more_ns;
    loads->unexplained_ns -= (int64_t)more_ns;
    if (more_ns)
        check_name(loads, id);
    return more_ns;
}

/* What is still unexplained afterwards was the work of threads that have ended. */
static void search(struct fips_thread_loads *loads, const struct fips_thread_clock *clock)
{
    uint64_t start_ns = fips_now_ns();
    fips_tasks_each(visit, loads);
    for (uint32_t id = 1; id <= loads->catalog->last_thread; id++)
        if (loads->meters[id].is_live && !loads->meters[id].cpu_ns)
            read_meter(loads, id, clock);
    loads->next_search_ns = start_ns + TIME_PER_COST * (fips_now_ns() - start_ns);
}

static void read_queue(struct fips_thread_loads *loads, uint32_t id, uint64_t now_ns)
{
    struct fips_thread_meter *meter = &loads->meters[id];
    uint64_t more_ns =
        fips_minus_or_zero(fips_task_queued_ns(loads->catalog->threads[id].tid), meter->queued_ns);
    meter->queue_read_at_ns = meter->cpu_ns;
    meter->queued_ns += more_ns;
    meter->unlisted_queued_ns += more_ns;
    meter->queued_share = (double)more_ns / (double)(now_ns - loads->queues_read_at_ns);
}

/* A thread that waits for a core holds up whoever waits for it, as if it ran. A software renderer's
 * threads are its GPU, and are left out. */
static void read_queues(struct fips_thread_loads *loads, uint64_t now_ns)
{
    uint64_t readings = 1;
    for (uint32_t id = 1; id <= loads->catalog->last_thread; id++) {
        struct fips_thread_meter *meter = &loads->meters[id];
        meter->queued_share = 0;
        if (meter->is_live && id != loads->render_thread &&
            loads->catalog->threads[id].kind != FIPS_THREAD_DRIVER &&
            meter->cpu_ns - meter->queue_read_at_ns >= least_interval_ns / 2) {
            read_queue(loads, id, now_ns);
            readings++;
        }
    }
    /* The render thread's own clock shows its waits, unless it also sleeps, as for those threads.
     * The first reading after a pause covers all that pause, and only sets the start. */
    if (readings > 1 && loads->render_thread) {
        read_queue(loads, loads->render_thread, now_ns);
        if (!loads->follows_render_queue)
            loads->meters[loads->render_thread].unlisted_queued_ns = 0;
    }
    loads->follows_render_queue = readings > 1;
    loads->queues_read_at_ns = now_ns;
    loads->next_queue_reading_ns = now_ns + TIME_PER_COST * queue_reading_cost_ns * readings;
}

static uint32_t take_us(uint64_t *ns)
{
    uint32_t us = (uint32_t)FIPS_MIN(*ns / FIPS_US, UINT32_MAX);
    *ns %= FIPS_US;
    return us;
}

static void list_busiest(struct fips_thread_loads *loads, struct fips_frame *frame)
{
    for (;;) {
        uint16_t busiest = 0;
        for (uint32_t id = 1; id <= loads->catalog->last_thread; id++)
            if (loads->meters[id].unlisted_ns > loads->meters[busiest].unlisted_ns)
                busiest = (uint16_t)id;
        struct fips_thread_meter *meter = &loads->meters[busiest];
        struct fips_thread_work *work =
            meter->unlisted_ns >= FIPS_US ? fips_frame_thread(frame, busiest) : NULL;
        if (!work)
            return;
        work->cpu_us = take_us(&meter->unlisted_ns);
        work->queued_us = take_us(&meter->unlisted_queued_ns);
    }
}

static __attribute__((noinline)) void read_all(struct fips_thread_loads *loads,
                                               struct fips_frame *frame,
                                               const struct fips_thread_clock *clock,
                                               uint64_t now_ns)
{
    int saved_errno = errno;
    uint64_t process_ns = fips_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    double interval_ns = (double)FIPS_MAX(now_ns - loads->read_at_ns, 1);
    loads->unexplained_ns += (int64_t)fips_minus_or_zero(process_ns, loads->process_ns);
    loads->process_ns = process_ns;
    for (uint32_t id = 1; id <= loads->catalog->last_thread; id++) {
        uint64_t ns = loads->meters[id].is_live ? read_meter(loads, id, clock) : 0;
        if (fips_thread_takes_over_calls(&loads->catalog->threads[id]))
            loads->driver_share =
                FIPS_MAX(loads->driver_share,
                         FIPS_MIN((double)ns / interval_ns + loads->meters[id].queued_share, 1));
    }
    /* A frame that the unknown thread may have made long is worth a search out of turn. */
    bool is_urgent =
        loads->unexplained_ns >= (int64_t)FIPS_MAX(frame->duration_ns / 2, least_interval_ns) &&
        !loads->is_hurried;
    if (is_urgent ||
        (loads->unexplained_ns >= least_unexplained_ns && now_ns >= loads->next_search_ns)) {
        loads->is_hurried = now_ns < loads->next_search_ns;
        search(loads, clock);
        if (loads->unexplained_ns >= least_unexplained_ns) {
            loads->meters->unlisted_ns += (uint64_t)loads->unexplained_ns;
            loads->unexplained_ns = 0;
        }
    }
    if (now_ns >= loads->next_queue_reading_ns)
        read_queues(loads, now_ns);
    list_busiest(loads, frame);
    loads->read_at_ns = now_ns;
    loads->next_reading_ns =
        now_ns +
        FIPS_MAX(TIME_PER_COST * loads->cpu_clock_cost_ns * loads->live_count, least_interval_ns);
    errno = saved_errno;
}

static uint16_t id_of(struct fips_thread_loads *loads, uint32_t tid)
{
    uint16_t id = loads->catalog->threads[loads->render_thread].tid == tid ? loads->render_thread
                                                                           : find(loads, tid);
    return id || loads->live_count == FIPS_MAX_THREADS - 1
               ? id
               : find_or_add(loads, tid, fips_sandbox_is_open(loads->sandbox));
}

FIPS_EACH_FRAME void fips_thread_loads_count_calls(struct fips_thread_loads *loads,
                                                   struct fips_frame *frame, uint32_t tid,
                                                   uint64_t calls)
{
    uint16_t id = calls && tid ? id_of(loads, tid) : loads->render_thread;
    struct fips_thread_work *work =
        id != loads->render_thread ? fips_frame_thread(frame, id) : NULL;
    if (work)
        work->gpu_calls = (uint16_t)FIPS_MIN(work->gpu_calls + calls, UINT16_MAX);
}

FIPS_EACH_FRAME uint64_t fips_thread_loads_close(struct fips_thread_loads *loads,
                                                 struct fips_frame *frame,
                                                 const struct fips_thread_clock *clock)
{
    uint64_t now_ns = frame->start_ns + frame->duration_ns;
    if (!clock)
        return 0;
    frame->thread = loads->render_thread = id_of(loads, clock->tid);
    for (size_t i = 0; i < frame->thread_count; i++)
        if (frame->threads[i].thread == frame->thread)
            frame->threads[i].gpu_calls = 0;
    if (now_ns >= loads->next_reading_ns && frame->end != FIPS_END_EXIT) {
        loads->driver_share = 0;
        if (fips_sandbox_is_open(loads->sandbox))
            read_all(loads, frame, clock, now_ns);
        else
            loads->next_reading_ns = UINT64_MAX;
    }
    return (uint64_t)(loads->driver_share * (double)frame->duration_ns);
}
