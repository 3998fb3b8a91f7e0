#pragma once

#include <stdint.h>
#include <time.h>

#define FIPS_US UINT64_C(1000)
#define FIPS_MS UINT64_C(1000000)
#define FIPS_SECOND UINT64_C(1000000000)

static inline uint64_t fips_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * FIPS_SECOND + (uint64_t)now.tv_nsec;
}
