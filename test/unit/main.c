/* CK_RUN_CASE picks one module. */
#include <stdbool.h>
#include <stdlib.h>

#include "base/util.h"
#include "suites.h"

int main(void)
{
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } modules[] = {{"estimate", add_estimate_tests},   {"heap", add_heap_tests},
                   {"histogram", add_histogram_tests}, {"map", add_map_tests},
                   {"recorder", add_recorder_tests},   {"sampler", add_sampler_tests},
                   {"settings", add_settings_tests},   {"text", add_text_tests}};

    Suite *suite = suite_create("units");
    for (size_t i = 0; i < FIPS_COUNT(modules); i++) {
        TCase *tests = tcase_create(modules[i].name);
        tcase_set_timeout(tests, 60);
        modules[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
