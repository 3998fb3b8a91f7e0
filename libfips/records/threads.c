#include "records/threads.h"

#include <string.h>

#include "base/util.h"

const char *const fips_sleep_words[] = {"unknown", "timer",   "lock", "events",
                                        "disk",    "stopped", NULL};

/* Mesa names a thread by the program, a colon, its queue and a number. */
static enum fips_thread_kind kind_of(const char *name)
{
    static const struct {
        char queue[sizeof "llvmpipe-"];
        enum fips_thread_kind kind;
    } known[] = {{"llvmpipe-", FIPS_THREAD_DRIVER}, {"gl", FIPS_THREAD_GLTHREAD},
                 {"gdrv", FIPS_THREAD_GALLIUM},     {"cs", FIPS_THREAD_DRIVER},
                 {"rcs", FIPS_THREAD_DRIVER},       {"sh", FIPS_THREAD_DRIVER},
                 {"shlo", FIPS_THREAD_DRIVER},      {"sh_opt", FIPS_THREAD_DRIVER},
                 {"disk$", FIPS_THREAD_DRIVER},     {"traceq", FIPS_THREAD_DRIVER},
                 {"zfq", FIPS_THREAD_DRIVER},       {"zcq", FIPS_THREAD_DRIVER},
                 {"zcfq", FIPS_THREAD_DRIVER}};
    const char *colon = strrchr(name, ':'), *queue = colon ? colon + 1 : name;
    size_t length = strcspn(queue, "0123456789");
    for (size_t i = 0; queue[length] && i < (colon ? FIPS_COUNT(known) : 1); i++)
        if (length == strlen(known[i].queue) && memcmp(queue, known[i].queue, length) == 0)
            return known[i].kind;
    return FIPS_THREAD_PROGRAM;
}

void fips_thread_set_name(struct fips_thread_name *thread, const char *name, bool is_drivers)
{
    size_t length = strnlen(name, sizeof thread->name - 1);
    while (length && (name[length] & 0xc0) == 0x80) /* would cut a character of UTF-8 in two */
        length--;
    memcpy(thread->name, name, length);
    thread->name[length] = '\0';
    thread->kind = kind_of(thread->name);
    if (is_drivers && thread->kind == FIPS_THREAD_PROGRAM)
        thread->kind = FIPS_THREAD_DRIVER;
}
