#ifndef RIG_CLOCK_H
#define RIG_CLOCK_H

#include <stdint.h>
#include <time.h>

#define SECOND_NS UINT64_C(1000000000)
#define NEVER UINT64_MAX

static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND_NS + time.tv_nsec;
}

/* The simulated GPU and display keep this time too. */
static inline uint64_t now_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

static inline uint64_t later(uint64_t a_ns, uint64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static inline uint64_t earlier(uint64_t a_ns, uint64_t b_ns)
{
    return a_ns < b_ns ? a_ns : b_ns;
}

static inline void sleep_until(uint64_t end_ns)
{
    struct timespec end = {.tv_sec = end_ns / SECOND_NS, .tv_nsec = end_ns % SECOND_NS};
    while (now_ns() < end_ns)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

/* Uses so much of this thread's CPU time, however often the thread is preempted. */
static inline void burn(uint64_t ns)
{
    /* The thread's clock takes a system call to read, which would swamp a short burn. A gap this
     * long between two readings of the fast clock means that the thread was not running. */
    const uint64_t preempted_ns = 20000;
    for (uint64_t last_ns = ns ? now_ns() : 0, burnt_ns = 0; burnt_ns < ns;) {
        uint64_t step_ns = now_ns() - last_ns;
        burnt_ns += step_ns < preempted_ns ? step_ns : 0;
        last_ns += step_ns;
    }
}

#endif
