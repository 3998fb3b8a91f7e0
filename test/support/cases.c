#include "cases.h"

#include <string.h>

const char *case_argument;

int cases_run(const struct test_case *cases, size_t count, char **argv)
{
    /* Buffered output would be lost by a case that dies, and doubled by one that forks. */
    setvbuf(stdout, NULL, _IONBF, 0);
    case_argument = argv[2];
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return 0;
        }
    }
    FAIL("no such case");
}
