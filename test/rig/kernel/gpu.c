#include "kernel/gpu.h"

#include <pthread.h>
#include <signal.h>

#include "base/clock.h"
#include "base/ledger.h"
#include "base/settings.h"
#include "base/util.h"

/* The thread makes a write up to this late, so that it wakes once for a burst of them and does not
 * take a core from the program. A driver that asks the kernel always finds them on time. */
#define WRITE_DELAY_NS 100000

struct write {
    struct write *next;
    uint64_t due_ns;
    void *to;
    uint64_t value;
    size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_writes = PTHREAD_COND_INITIALIZER;
static struct write *oldest, *newest, *spare;

static uint64_t started_ns;
static uint64_t begun_ns;  /* When the submission being scheduled starts. */
static uint64_t cursor_ns; /* When its commands so far end. */
static _Atomic uint64_t idle_at_ns;

void gpu_lock(void)
{
    pthread_mutex_lock(&lock);
}

void gpu_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void make_due_writes(uint64_t time_ns)
{
    while (oldest && oldest->due_ns <= time_ns) {
        struct write *write = oldest;
        /* The driver reads these without a lock, and relies on their order. */
        if (write->size == sizeof(uint64_t))
            __atomic_store_n((uint64_t *)write->to, write->value, __ATOMIC_RELEASE);
        else
            __atomic_store_n((uint32_t *)write->to, write->value, __ATOMIC_RELEASE);
        oldest = write->next;
        write->next = spare;
        spare = write;
    }
}

static void *keep_writing(void *unused)
{
    gpu_lock();
    for (;;) {
        while (!oldest)
            pthread_cond_wait(&has_writes, &lock);
        uint64_t due_ns = oldest->due_ns;
        gpu_unlock();
        sleep_until(due_ns + WRITE_DELAY_NS);
        gpu_lock();
        make_due_writes(now_ns());
    }
    return unused;
}

void gpu_start(void)
{
    started_ns = now_ns();
    /* The program's signals are not for this thread. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    clockid_t clock;
    if (pthread_create(&thread, NULL, keep_writing, NULL) || pthread_getcpuclockid(thread, &clock))
        DIE("cannot start the GPU's thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setname_np(thread, "rig-gpu");
    /* A child must not inherit the lock from a thread that it does not have. */
    pthread_atfork(gpu_lock, gpu_unlock, gpu_unlock);
    ledger_open(clock);
}

uint64_t gpu_idle_at_ns(void)
{
    return idle_at_ns;
}

static uint64_t ticks_at(uint64_t time_ns, uint64_t hz)
{
    uint64_t uptime_ns = time_ns - started_ns + settings()->uptime_ns;
    return uptime_ns / SECOND_NS * hz + uptime_ns % SECOND_NS * hz / SECOND_NS;
}

uint64_t gpu_read_clock(uint64_t hz)
{
    return ticks_at(now_ns(), hz);
}

bool gpu_wait(uint64_t end_ns, uint64_t deadline_ns)
{
    uint64_t time_ns = now_ns(), wake_ns = earlier(end_ns, deadline_ns);
    if (wake_ns > time_ns) {
        ledger.gpu_waits++;
        ledger.gpu_wait_ns += wake_ns - time_ns;
        gpu_unlock();
        sleep_until(wake_ns);
        gpu_lock();
        time_ns = now_ns();
    }
    make_due_writes(time_ns);
    return end_ns <= time_ns;
}

void gpu_begin(void)
{
    gpu_unlock();
    burn(settings()->submit_cpu_ns);
    gpu_lock();
    begun_ns = later(now_ns(), idle_at_ns);
    cursor_ns = begun_ns + settings()->submit_gpu_ns;
}

static uint64_t run(uint64_t instances)
{
    uint64_t cost_ns = settings()->draw_ns + instances * settings()->instance_ns;
    cursor_ns += cost_ns;
    return cost_ns;
}

void gpu_draw(uint32_t vertices, uint64_t instances)
{
    ledger.draws++;
    ledger.draw_ns[vertices < LEDGER_VERTEX_COUNTS ? vertices : 0] += run(instances);
}

void gpu_dispatch(uint64_t work_groups)
{
    ledger.dispatches++;
    ledger.dispatch_ns += run(work_groups);
}

void gpu_write(void *to, uint64_t value, size_t size)
{
    struct write *write = spare ? spare : must(calloc(1, sizeof(*write)));
    spare = write->next;
    *write = (struct write){.due_ns = cursor_ns, .to = to, .value = value, .size = size};
    if (oldest) {
        newest->next = write;
    } else {
        oldest = write;
        pthread_cond_signal(&has_writes);
    }
    newest = write;
}

void gpu_write_timestamp(void *to, uint64_t hz, uint64_t mask)
{
    ledger.timestamps++;
    cursor_ns += settings()->timestamp_ns;
    gpu_write(to, ticks_at(cursor_ns, hz) & mask, sizeof(uint64_t));
}

uint64_t gpu_end(void)
{
    ledger.submissions++;
    ledger.gpu_ns += cursor_ns - begun_ns;
    idle_at_ns = cursor_ns;
    return cursor_ns;
}
