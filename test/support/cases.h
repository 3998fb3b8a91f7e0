/* A test program is a list of cases, and its first argument names the one to run. */
#ifndef SUPPORT_CASES_H
#define SUPPORT_CASES_H

#include "check.h"

struct test_case {
    const char *name;
    void (*run)(void);
};

/* The program's second argument, or NULL. */
extern const char *case_argument;

int cases_run(const struct test_case *cases, size_t count, char **argv);

/* clang-format off */
#define CASE(function) {#function, function}
/* clang-format on */

#define CASES_MAIN(...)                                                                            \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct test_case cases[] = {__VA_ARGS__};                                     \
        CHECK(argc > 1);                                                                           \
        return cases_run(cases, LENGTH(cases), argv);                                              \
    }

#endif
