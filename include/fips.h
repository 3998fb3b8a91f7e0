/*
 * Regions and frame ends for the fips GPU profiler, from C or C++.
 *
 *     FIPS_REGION_BEGIN("shadows");
 *     ... GL calls ...
 *     FIPS_REGION_END();
 *
 * Regions nest, and show up under `fips --by group` with their file and line. Like debug groups,
 * they belong to the current GL context, or thread. In C++, FIPS_REGION("shadows") lasts to the end
 * of the block. FIPS_FRAME_END() ends a frame; once a program uses it, swaps no longer do.
 *
 * There is no library to link (but -ldl before glibc 2.34). Without fips, each macro is a test of
 * one pointer. Define FIPS_DISABLE to compile them away; their arguments are then not evaluated.
 */
#ifndef FIPS_H
#define FIPS_H

#if defined(FIPS_DISABLE) || !defined(__linux__)

/* Unlike sizeof, this is a use of whatever makes the name, which keeps Clang from warning. */
#define FIPS_REGION_BEGIN(name) ((void)(0 ? (name) : ""))
#define FIPS_REGION_END() ((void)0)
#define FIPS_FRAME_END() ((void)0)
#define FIPS_REGION(name) FIPS_REGION_BEGIN(name)

#else

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define FIPS_REGION_BEGIN(name) fips_send(FIPS_EVENT_REGION_BEGIN, (name), __FILE__, __LINE__)
#define FIPS_REGION_END() fips_send(FIPS_EVENT_REGION_END, "", "", 0)
#define FIPS_FRAME_END() fips_send(FIPS_EVENT_FRAME_END, "", "", 0)

/* The rest serves the macros. Programs built with it keep working with every later libfips. */

enum {
    FIPS_EVENT_REGION_BEGIN = 1,
    FIPS_EVENT_REGION_END = 2,
    FIPS_EVENT_FRAME_END = 3
};

static __inline__ void fips_send(int event, const char *name, const char *file, int line)
{
    static char absent;
    static void *found;
    void (*receive)(int, const char *, const char *, int);
    void *address = __atomic_load_n(&found, __ATOMIC_RELAXED);
    if (!address) {
        int saved_errno = errno;
        /* A null handle is RTLD_DEFAULT, which <dlfcn.h> names only under _GNU_SOURCE. */
        address = dlsym(NULL, "fips_event");
        if (!address) {
            (void)dlerror();
            address = &absent;
        }
        __atomic_store_n(&found, address, __ATOMIC_RELAXED);
        errno = saved_errno;
    }
    if (address != &absent) {
        memcpy(&receive, &address, sizeof receive);
        receive(event, name, file, line);
    }
}

#ifdef __cplusplus
namespace
{
class fips_scoped_region
{
  public:
    fips_scoped_region(const char *name, const char *file, int line)
    {
        fips_send(FIPS_EVENT_REGION_BEGIN, name, file, line);
    }
    ~fips_scoped_region()
    {
        FIPS_REGION_END();
    }

  private:
    fips_scoped_region(const fips_scoped_region &);
    fips_scoped_region &operator=(const fips_scoped_region &);
};
} /* namespace */

#define FIPS_JOIN(a, b) a##b
#define FIPS_REGION_AT(name, line)                                                                 \
    fips_scoped_region FIPS_JOIN(fips_region_, line)((name), __FILE__, line)
#define FIPS_REGION(name) FIPS_REGION_AT(name, __LINE__)
#endif

#endif
#endif
