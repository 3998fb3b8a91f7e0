#include "workload.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

static const char *const count_names[FAKE_COUNTS] = {
    [FAKE_INVALID_CALLS] = "invalid_calls",     [FAKE_GETTERS] = "getters",
    [FAKE_POLL_BATCHES] = "poll_batches",       [FAKE_UNFLUSHED_POLLS] = "unflushed_polls",
    [FAKE_SPLIT_MONITORS] = "split_monitors",   [FAKE_WAITS] = "waits",
    [FAKE_QUERY_CALLS] = "query_calls",         [FAKE_FINISHES] = "finishes",
    [FAKE_LIVE_QUERIES] = "live_queries",       [FAKE_MONITORS_MADE] = "monitors_made",
    [FAKE_LIVE_FENCES] = "live_fences",         [FAKE_FENCE_WAITS] = "fence_waits",
    [FAKE_CPU_CLOCK_READS] = "cpu_clock_reads",
};

/* A thread's parts, and two more totals. */
enum {
    WALL = FAKE_PARTS,
    GPU_BUSY,
    TIMES
};

static const char *const time_names[TIMES] = {
    [FAKE_PROGRAM] = "program_ns",
    [FAKE_SLEEP] = "sleep_ns",
    [FAKE_DRIVER] = "driver_ns",
    [FAKE_GPU_WAIT] = "gpu_wait_ns",
    [FAKE_DISPLAY_WAIT] = "display_wait_ns",
    [FAKE_MEASURING] = "measuring_ns",
    [WALL] = "wall_ns",
    [GPU_BUSY] = "gpu_busy_ns",
};

static struct {
    uint64_t start_ns[TIMES];
    _Alignas(8) _Atomic uint64_t frames;
    const char *scene;
} run;

static struct {
    bool logged;
    uint64_t start_ns[TIMES], counts[FAKE_COUNTS];
} frame;

static uint64_t read_time(int which)
{
    return which == WALL       ? fake_now_ns()
           : which == GPU_BUSY ? fake_gpu_busy_ns()
                               : fake_spent_ns(which);
}

static void read_times(uint64_t *times_ns)
{
    for (int i = 0; i < TIMES; i++)
        times_ns[i] = read_time(i);
}

static void print_times_since(const uint64_t *start_ns)
{
    for (int i = 0; i < TIMES; i++)
        printf(", \"%s\": %" PRIu64, time_names[i], read_time(i) - start_ns[i]);
}

void start_run(void)
{
    read_times(run.start_ns);
}

/* The figures count from the start of the run, so a scene is the difference of two lines. */
static void end_scene(void)
{
    if (!run.scene)
        return;
    printf("{\"scene_end\": {\"name\": \"%s\", \"frames\": %" PRIu64, run.scene, run.frames);
    print_times_since(run.start_ns);
    fputs(", \"rows\": [", stdout);
    for (const struct fake_account *account = fake_ledger(); account; account = account->next)
        printf("[\"%s\", %" PRIu64 "]%s", *account->label ? account->label : account->op,
               account->gpu_ns, account->next ? ", " : "");
    puts("]}}");
}

void start_scene(const char *name)
{
    end_scene();
    run.scene = name;
}

static void start_frame(void)
{
    read_times(frame.start_ns);
    for (int i = 0; i < FAKE_COUNTS; i++)
        frame.counts[i] = fake_count(i);
}

void log_frames(void)
{
    frame.logged = true;
    start_frame();
}

void note_frame_end(void)
{
    atomic_fetch_add_explicit(&run.frames, 1, memory_order_relaxed);
    if (!frame.logged)
        return;
    printf("{\"frame\": {\"ns\": %" PRIu64, fake_now_ns() - frame.start_ns[WALL]);
    print_times_since(frame.start_ns);
    for (int i = 0; i < FAKE_COUNTS; i++)
        printf(", \"%s\": %" PRId64, count_names[i], (int64_t)(fake_count(i) - frame.counts[i]));
    puts("}}");
    start_frame();
}

void print_fact(const char *name, uint64_t value)
{
    printf("{\"fact\": {\"%s\": %" PRIu64 "}}\n", name, value);
}

void print_truth(void)
{
    end_scene();
    print_fact("frames", run.frames);
    for (int i = 0; i < TIMES; i++)
        print_fact(time_names[i], read_time(i) - run.start_ns[i]);
    for (int i = 0; i < FAKE_COUNTS; i++)
        print_fact(count_names[i], fake_count(i));
    for (const struct fake_account *account = fake_ledger(); account; account = account->next)
        if (account->calls > 0)
            printf("{\"account\": {\"op\": \"%s\", \"program\": %u, \"calls\": %" PRIu64
                   ", \"cpu_ns\": %" PRIu64 ", \"gpu_ns\": %" PRIu64 "}}\n",
                   account->op, account->program, account->calls, account->cpu_ns, account->gpu_ns);
}
