#pragma once

#include <stdint.h>
#include <time.h>

#define FIPS_US UINT64_C(1000)
#define FIPS_MS UINT64_C(1000000)
#define FIPS_SECOND UINT64_C(1000000000)

/* 0 on failure. */
static inline uint64_t fips_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * FIPS_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t fips_now_ns(void)
{
    return fips_clock_ns(CLOCK_MONOTONIC);
}
