#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <stdio.h>
#include <unistd.h>

/* Skips exit handlers: they may be what is under test, and a check may fail inside one. */
static inline _Noreturn void check_failed(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    _exit(1);
}

#define FAIL(what) check_failed(__FILE__, __LINE__, what)
#define CHECK(condition) ((condition) ? (void)0 : FAIL(#condition))

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#endif
