#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/settings.h"
#include "suites.h"

static struct fips_settings settings;
static struct fips_text complaints;

START_TEST(variables_are_named_after_options)
{
    for (const struct fips_setting *setting = fips_setting_table; setting->option; setting++) {
        char expected[64] = "FIPS_";
        for (size_t i = 0; setting->option[i]; i++)
            expected[5 + i] = setting->option[i] == '-' ? '_' : (char)toupper(setting->option[i]);
        ck_assert_str_eq(setting->variable, expected);
    }
}
END_TEST

static const char *const bad_intervals[] = {"abc", "-1",   "1,5", "1.2.3", ".",
                                            "nan", "0x10", "1e3", "2s",    "1000001"};

START_TEST(bad_value_leaves_the_default)
{
    setenv("FIPS_INTERVAL", bad_intervals[_i], true);
    setenv("FIPS_OVERHEAD", ".25", true);
    fips_settings_init(&settings);
    fips_settings_read_environment(&settings, &complaints, NULL);
    ck_assert_double_eq(fips_interval_s(&settings), 1);
    ck_assert_double_eq(settings.overhead_percent, 0.25);
    ck_assert_ptr_nonnull(strstr(fips_text_string(&complaints), bad_intervals[_i]));
}
END_TEST

void add_settings_tests(TCase *tests)
{
    tcase_add_test(tests, variables_are_named_after_options);
    tcase_add_loop_test(tests, bad_value_leaves_the_default, 0, FIPS_COUNT(bad_intervals));
}
