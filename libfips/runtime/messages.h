/* Our text goes to the stderr that the process started with, never to a file that took its place.
 */
#pragma once

#include <stdatomic.h>

#include "base/text.h"

/* At load: notes which file stderr is. */
void fips_messages_init(void);

/* When profiling starts: keeps that file at hand. Processes without GL hold nothing extra open. */
void fips_messages_start(void);

/* In the child of a fork. */
void fips_messages_forget(void);

bool fips_messages_want_colour(void);
void fips_messages_print(const struct fips_text *text);

FIPS_PRINTF(1) void fips_warn(const char *format, ...);

#define FIPS_WARN_ONCE(...)                                                                        \
    do {                                                                                           \
        static atomic_flag warned = ATOMIC_FLAG_INIT;                                              \
        if (!atomic_flag_test_and_set(&warned))                                                    \
            fips_warn(__VA_ARGS__);                                                                \
    } while (0)
