/* Puts the whole process on the scripted clock. This is linked into each executable: from a library
 * it would lose to a sanitizer's own clock_gettime. */
#include "fake.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_SECOND = 1000000000
};

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC)
        return syscall(SYS_clock_gettime, clock, time);
    uint64_t now_ns = fake_now_ns();
    *time = (struct timespec){.tv_sec = now_ns / NS_PER_SECOND, .tv_nsec = now_ns % NS_PER_SECOND};
    return 0;
}
