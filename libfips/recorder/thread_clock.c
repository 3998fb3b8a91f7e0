#include "recorder/thread_clock.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    READINGS_PER_LONG_LAP = 200, /* so they cost at most 0.5%, and mostly far less */
    LONG_LAPS_UNREAD = 4         /* where all laps are short */
};
static const uint64_t least_long_ns = 20 * FIPS_US;
static const uint64_t longest_first_pause_ns = 3 * FIPS_MS; /* polling loops mostly sleep for 1 */

static long count_sleeps(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

void fips_thread_clock_start(struct fips_thread_clock *clock, uint64_t cpu_clock_cost_ns)
{
    if (clock->long_ns)
        return;
    clock->long_ns = FIPS_MAX(READINGS_PER_LONG_LAP * cpu_clock_cost_ns, least_long_ns);
    clock->read_lap_ns = clock->long_ns;
    clock->time.start_ns = clock->read_at_ns = clock->now_ns = fips_now_ns();
    clock->read_cpu_ns = fips_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    clock->sleeps = count_sleeps();
    clock->tid = (uint32_t)syscall(SYS_gettid);
}

static uint64_t take(uint64_t *left_ns, uint64_t most_ns)
{
    uint64_t ns = FIPS_MIN(*left_ns, most_ns);
    *left_ns -= ns;
    return ns;
}

static void move(int64_t *from, int64_t *to, uint64_t ns)
{
    *from -= (int64_t)ns;
    *to += (int64_t)ns;
}

/* Finds the time since the last reading in which the thread did not run, and returns this lap's
 * part of it. Short calls that are meant to wait are served first. */
static uint64_t read_cpu_clock(struct fips_thread_clock *clock, uint64_t lap_ns,
                               bool *was_preempted)
{
    struct fips_thread_time *time = &clock->time;
    uint64_t cpu_ns = fips_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t off_ns =
        fips_minus_or_zero(clock->now_ns - clock->read_at_ns, cpu_ns - clock->read_cpu_ns);
    clock->read_at_ns = clock->now_ns;
    clock->read_cpu_ns = cpu_ns;
    /* A thread that never gave up its core was pushed off it, and was not waiting for anything.
     * Even the shortest sleep must be counted now, or it would be taken to explain the next gap. */
    long sleeps = count_sleeps();
    *was_preempted = sleeps == clock->sleeps;
    clock->sleeps = sleeps;
    uint64_t own_ns = FIPS_MIN(off_ns, lap_ns);
    if (*was_preempted) {
        time->preempted_ns += (int64_t)off_ns;
    } else {
        move(&time->driver_ns, &time->wait_ns, take(&off_ns, clock->short_wait_ns));
        move(&time->driver_ns, &time->swap_wait_ns, take(&off_ns, clock->short_swap_ns));
        own_ns = take(&off_ns, lap_ns >= clock->read_lap_ns || !clock->short_call_ns ? lap_ns : 0);
        uint64_t in_calls_ns = take(&off_ns, clock->short_call_ns);
        move(&time->driver_ns, &time->wait_ns, in_calls_ns);
        time->hidden_wait_ns += in_calls_ns;
        time->sleep_ns += (int64_t)off_ns;
    }
    clock->short_swap_ns = clock->short_wait_ns = clock->short_call_ns = 0;
    return own_ns;
}

static void book(struct fips_thread_time *time, enum fips_activity activity, uint64_t ns,
                 uint64_t wait_ns, uint64_t preempted_ns)
{
    if (activity == FIPS_IN_PROGRAM) {
        time->sleep_ns += (int64_t)wait_ns;
    } else if (activity == FIPS_IN_FIPS) {
        time->fips_ns += (int64_t)(ns - preempted_ns);
    } else if (activity == FIPS_IN_OWN_CALL) {
        time->fips_ns += (int64_t)(ns - preempted_ns - wait_ns);
        time->wait_ns += (int64_t)wait_ns;
    } else if (activity == FIPS_IN_STATE_CALL) {
        time->wait_ns += (int64_t)wait_ns;
    } else if (activity == FIPS_IN_DRAIN) {
        time->drain_ns += (int64_t)(ns - preempted_ns);
    } else {
        time->driver_ns += (int64_t)(ns - wait_ns);
        *(activity == FIPS_IN_SWAP ? &time->swap_wait_ns : &time->wait_ns) += (int64_t)wait_ns;
    }
}

static __attribute__((noinline)) struct fips_lap read_lap(struct fips_thread_clock *clock,
                                                          enum fips_activity activity, uint64_t ns)
{
    bool was_preempted = false;
    uint64_t start_ns = clock->now_ns - ns, off_ns = read_cpu_clock(clock, ns, &was_preempted);
    uint64_t preempted_ns = was_preempted ? off_ns : 0;
    uint64_t wait_ns = activity == FIPS_IN_DRIVER_CALL ? 0 : off_ns - preempted_ns;
    book(&clock->time, activity, ns, wait_ns, preempted_ns);
    clock->active_ns += ns - wait_ns;
    clock->waited_ns += activity == FIPS_IN_PROGRAM ? 0 : wait_ns;
    uint64_t read_ns = fips_now_ns() - clock->now_ns;
    clock->now_ns += read_ns;
    /* The kernel likes to switch threads as a system call returns. */
    clock->time.fips_ns += (int64_t)FIPS_MIN(read_ns, clock->long_ns / 16);
    return (struct fips_lap){start_ns, ns - wait_ns - preempted_ns, wait_ns};
}

FIPS_EACH_FRAME struct fips_lap fips_thread_clock_lap(struct fips_thread_clock *clock,
                                                      enum fips_activity activity)
{
    uint64_t start_ns = clock->now_ns, ns = (clock->now_ns = fips_now_ns()) - start_ns;
    clock->laps++;
    if (ns >= clock->read_lap_ns ||
        clock->now_ns - clock->read_at_ns >= LONG_LAPS_UNREAD * clock->long_ns)
        return read_lap(clock, activity, ns);
    book(&clock->time, activity, ns, 0, 0);
    clock->active_ns += ns;
    if (activity == FIPS_IN_SWAP)
        clock->short_swap_ns += ns;
    else if (activity == FIPS_IN_WAITING_CALL)
        clock->short_wait_ns += ns;
    else if (activity == FIPS_IN_CALL)
        clock->short_call_ns += ns;
    else if (activity == FIPS_IN_DRAIN)
        clock->read_at_ns += ns; /* taken to be all waiting, which no later lap must be given */
    return (struct fips_lap){start_ns, ns, 0};
}

uint64_t fips_thread_clock_note_poll(struct fips_thread_clock *clock, bool is_repeat)
{
    struct fips_thread_time *time = &clock->time;
    const struct fips_poll_times *last = &clock->polled;
    int64_t wait_ns = 0;
    is_repeat &= last->at_ns > time->start_ns;
    /* One question before a limiter's sleep and one after it make no loop, but a third does. */
    if (is_repeat && !last->was_repeat && clock->now_ns - last->at_ns >= longest_first_pause_ns) {
        clock->polled.was_repeat = true;
        return 0;
    }
    if (is_repeat) {
        int64_t slept_ns = time->sleep_ns - last->sleep_ns,
                ran_ns = (int64_t)(clock->now_ns - last->at_ns) - slept_ns -
                         (time->wait_ns + time->fips_ns + time->drain_ns - last->other_ns);
        /* A thread that runs for longer between polls has found other work to do. */
        bool has_spun = ran_ns < (int64_t)clock->long_ns;
        wait_ns = FIPS_MAX(slept_ns + (has_spun ? ran_ns : 0), 0);
        time->sleep_ns = last->sleep_ns;
        time->driver_ns = has_spun ? last->driver_ns : time->driver_ns;
        time->wait_ns += wait_ns;
    }
    clock->polled =
        (struct fips_poll_times){clock->now_ns, time->sleep_ns, time->driver_ns,
                                 time->wait_ns + time->fips_ns + time->drain_ns, is_repeat};
    return (uint64_t)wait_ns;
}

void fips_thread_clock_note_long_call(struct fips_thread_clock *clock, struct fips_lap lap,
                                      uint32_t row)
{
    struct fips_thread_time *time = &clock->time;
    struct fips_long_call call = {lap.start_ns, lap.start_ns + lap.run_ns + lap.wait_ns, lap.run_ns,
                                  lap.wait_ns, row};
    if (time->long_call_count < FIPS_MAX_LONG_CALLS) {
        time->long_calls[time->long_call_count++] = call;
        return;
    }
    struct fips_long_call *shortest = time->long_calls;
    for (struct fips_long_call *other = shortest + 1;
         other < time->long_calls + FIPS_MAX_LONG_CALLS; other++)
        shortest = other->end_ns - other->start_ns < shortest->end_ns - shortest->start_ns
                       ? other
                       : shortest;
    if (call.end_ns - call.start_ns > shortest->end_ns - shortest->start_ns)
        *shortest = call;
}

FIPS_EACH_FRAME struct fips_thread_time fips_thread_clock_take(struct fips_thread_clock *clock)
{
    struct fips_thread_time time = clock->time;
    clock->time = (struct fips_thread_time){.start_ns = clock->now_ns,
                                            .driver_ns = FIPS_MIN(time.driver_ns, 0),
                                            .drain_ns = FIPS_MIN(time.drain_ns, 0)};
    time.driver_ns = FIPS_MAX(time.driver_ns, 0);
    time.drain_ns = FIPS_MAX(time.drain_ns, 0);
    return time;
}
