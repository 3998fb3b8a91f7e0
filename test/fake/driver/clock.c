/* Puts the whole process on the scripted clocks. This is linked into each executable: from a
 * library it would lose to a sanitizer's own clock_gettime. */
#include "fake.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_SECOND = 1000000000
};

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC && clock != CLOCK_THREAD_CPUTIME_ID)
        return syscall(SYS_clock_gettime, clock, time);
    uint64_t now_ns = clock == CLOCK_MONOTONIC ? fake_now_ns() : fake_read_cpu_clock();
    *time = (struct timespec){.tv_sec = now_ns / NS_PER_SECOND, .tv_nsec = now_ns % NS_PER_SECOND};
    return 0;
}

int getrusage(__rusage_who_t who, struct rusage *usage)
{
    int result = (int)syscall(SYS_getrusage, who, usage);
    if (who == RUSAGE_THREAD)
        usage->ru_nvcsw = (long)fake_sleeps();
    return result;
}
