/* Ends the process if libfips calls the loader while it holds a lock: another thread may hold
 * its lock, in a plugin's constructor, and call GL. Preload it after libfips. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static __typeof__(&pthread_mutex_lock) next_lock, next_unlock;
static __typeof__(&dl_iterate_phdr) next_iterate;
static struct {
    const char *start, *end;
} fips;
static _Atomic long locks_seen;
static _Thread_local const pthread_mutex_t *held[8];
static _Thread_local size_t held_count;

static int find_fips(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size, (void)data;
    for (int i = 0; strstr(info->dlpi_name, "libfips") && i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD && info->dlpi_phdr[i].p_flags & PF_X) {
            fips.start = (const char *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
            fips.end = fips.start + info->dlpi_phdr[i].p_memsz;
        }
    return 0;
}

__attribute__((constructor)) static void start(void)
{
    if (next_lock)
        return;
    next_iterate = NEXT(dl_iterate_phdr);
    next_unlock = NEXT(pthread_mutex_unlock);
    next_lock = NEXT(pthread_mutex_lock);
    next_iterate(find_fips, NULL);
}

__attribute__((destructor)) static void stop(void)
{
    if (locks_seen)
        fputs("lock spy: saw locks\n", stderr);
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    start();
    const char *caller = __builtin_return_address(0);
    if (caller >= fips.start && caller < fips.end) {
        held[held_count++] = mutex;
        locks_seen++;
    }
    return next_lock(mutex);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    start();
    for (size_t i = 0; i < held_count; i++)
        if (held[i] == mutex)
            held[i] = held[--held_count];
    return next_unlock(mutex);
}

static void check(const char *name)
{
    start();
    if (held_count) {
        fprintf(stderr, "lock spy: %s under a lock\n", name);
        abort();
    }
}

int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    check(__func__);
    return next_iterate(visit, data);
}

int dladdr1(const void *address, Dl_info *info, void **extra, int flags)
{
    check(__func__);
    return NEXT(dladdr1)(address, info, extra, flags);
}
