#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#define FIPS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FIPS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FIPS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FIPS_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Runs in every frame. The linker puts such code together, so that it takes few pages. */
#define FIPS_EACH_FRAME __attribute__((hot))
#define FIPS_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

static inline uint64_t fips_minus_or_zero(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* Zeroed memory for tables sized to their cap: only the pages in use become resident, and the
 * program's heap is left alone. NULL on failure. */
static inline void *fips_pages_create(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

static inline void fips_pages_destroy(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}

/* SplitMix64. The program's rand() sequence is not ours to advance. */
static inline uint64_t fips_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* FNV-1a. Shader hashes are kept in captures, so this must never change. */
#define FIPS_HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t fips_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* For keys in memory only. */
static inline uint64_t fips_hash_word(uint64_t hash, uint64_t word)
{
    hash ^= word;
    return fips_random(&hash);
}

/* Never 0, which stands for no hash. */
static inline uint32_t fips_hash_short(uint64_t hash)
{
    uint32_t folded = (uint32_t)(hash ^ hash >> 32);
    return folded ? folded : 1;
}
