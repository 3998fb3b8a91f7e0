#include <string.h>

#include "base/text.h"
#include "suites.h"

static struct fips_text text;

static const struct {
    double value;
    int decimals, width;
    const char *expected;
} decimals[] = {{0, 2, 0, "0.00"},        {9.996, 2, 6, " 10.00"},
                {1234.5, 0, 6, "  1235"}, {0.004, 3, 0, "0.004"},
                {-1, 1, 0, "0.0"},        {1e30, 0, 0, "10000000000000000000"}};

START_TEST(writes_decimals)
{
    fips_text_decimal(&text, decimals[_i].value, decimals[_i].decimals, decimals[_i].width);
    ck_assert_str_eq(fips_text_string(&text), decimals[_i].expected);
}
END_TEST

static const struct {
    const char *input, *printable, *json;
} strings[] = {
    {"water", "water", "\"water\""},
    {"a\033[2J\n", "a?[2J?", "\"a\\u001b[2J\\n\""},
    {"\"\\", "\"\\", "\"\\\"\\\\\""},
    {"\xc2\x9b!", "?!", "\"\\u009b!\""},
    {"\xff\xc0\x80", "???", "\"\\ufffd\\ufffd\\ufffd\""},
    {"\xed\xa0\x80", "???", "\"\\ufffd\\ufffd\\ufffd\""},
    {"caf\xc3\xa9\xc3", "caf\xc3\xa9?", "\"caf\xc3\xa9\\ufffd\""},
    {"123456789", "12345...", "\"123456789\""},
    {"水水水水水", "水水...", "\"水水水水水\""},
};

START_TEST(keeps_text_harmless)
{
    ck_assert_uint_le(fips_text_printable(&text, strings[_i].input, 8), 8);
    ck_assert_str_eq(fips_text_string(&text), strings[_i].printable);
    fips_text_clear(&text);
    fips_text_json(&text, strings[_i].input, strlen(strings[_i].input));
    ck_assert_str_eq(fips_text_string(&text), strings[_i].json);
}
END_TEST

void add_text_tests(TCase *tests)
{
    tcase_add_loop_test(tests, writes_decimals, 0, FIPS_COUNT(decimals));
    tcase_add_loop_test(tests, keeps_text_harmless, 0, FIPS_COUNT(strings));
}
