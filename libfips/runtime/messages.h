/* Our text goes to the stderr that the process started with, never to a file that took its place.
 */
#pragma once

#include "runtime/channel.h"
#include "runtime/terminal.h"

struct fips_stderr {
    struct fips_channel original, kept; /* descriptor 2, and our duplicate of it */
    struct fips_terminal terminal;
    atomic_bool is_profiling; /* so no thread may wait for a slow reader */
    atomic_bool is_busy;      /* a thread is using `unsent` */
    struct fips_text unsent;
};

/* Whatever links this module defines it, with both channels closed. */
extern struct fips_stderr fips_stderr;

/* At load: notes which file stderr is. */
void fips_messages_init(void);

/* When profiling starts: keeps that file at hand. Processes without GL hold nothing extra open. */
void fips_messages_start(void);

/* When profiling ends: sends what a slow reader has yet to take, and waits for it from now on. */
void fips_messages_stop(void);

/* In a forked child: the parent sends its own messages. */
void fips_messages_forget(void);

void fips_messages_print(const struct fips_text *text);

FIPS_PRINTF(1) void fips_warn(const char *format, ...);

#define FIPS_WARN_ONCE(...)                                                                        \
    do {                                                                                           \
        static atomic_flag warned = ATOMIC_FLAG_INIT;                                              \
        if (!atomic_flag_test_and_set(&warned))                                                    \
            fips_warn(__VA_ARGS__);                                                                \
    } while (0)
