#include "workload.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const count_names[FAKE_COUNTS] = {
    [FAKE_INVALID_CALLS] = "invalid_calls",
    [FAKE_GETTERS] = "getters",
    [FAKE_POLL_BATCHES] = "poll_batches",
    [FAKE_UNFLUSHED_POLLS] = "unflushed_polls",
    [FAKE_WAITS] = "waits",
    [FAKE_QUERY_CALLS] = "query_calls",
    [FAKE_FINISHES] = "finishes",
    [FAKE_LIVE_QUERIES] = "live_queries",
};

static struct {
    bool logged;
    uint64_t start_ns, counts[FAKE_COUNTS];
} frame;

static void start_frame(void)
{
    frame.start_ns = fake_now_ns();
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
    if (!frame.logged)
        return;
    printf("{\"frame\": {\"ns\": %" PRIu64, fake_now_ns() - frame.start_ns);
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
    for (int i = 0; i < FAKE_COUNTS; i++)
        print_fact(count_names[i], fake_count(i));
    for (const struct fake_account *account = fake_ledger(); account; account = account->next)
        if (account->calls > 0)
            printf("{\"account\": {\"op\": \"%s\", \"program\": %u, \"calls\": %" PRIu64
                   ", \"cpu_ns\": %" PRIu64 ", \"gpu_ns\": %" PRIu64 "}}\n",
                   account->op, account->program, account->calls, account->cpu_ns, account->gpu_ns);
}
