#include "report/moments.h"

#include <inttypes.h>
#include <string.h>

#include "cli.h"
#include "system/usage_format.h"

/* A limit far above any real figure, and low enough that sums cannot overflow. */
static const double largest_figure = 1e18;

bool moment_integer(const json_t *record, const char *key, uint64_t *value)
{
    const json_t *number = json_object_get(record, key);
    *value = (uint64_t)json_integer_value(number);
    return !number || (json_is_integer(number) && json_integer_value(number) >= 0);
}

bool usage_period_read(const json_t *record, struct usage_period *period)
{
    return moment_integer(record, "frame", &period->frame) &&
           moment_integer(record, "start_ns", &period->start_ns) &&
           moment_integer(record, "end_ns", &period->end_ns) && period->end_ns > period->start_ns;
}

static bool is_figure(const json_t *value)
{
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) <= largest_figure;
}

void usage_each_figure(const json_t *record,
                       void (*take)(void *data, const char *key, const char *title, double value),
                       void *data)
{
    json_t *value;
    for (const struct fips_usage_figure *figure = fips_usage_figures; figure->key; figure++)
        if (is_figure(value = json_object_get(record, figure->key)))
            take(data, figure->key, figure->title, json_number_value(value));
    const char *name;
    size_t engines = 0;
    json_object_foreach(json_object_get(record, "engines"), name, value)
    {
        if (!is_figure(value) || strlen(name) >= FIPS_ENGINE_NAME_BYTES || engines++ >= MAX_ENGINES)
            continue;
        char key[64], title[MAX_FIGURE_TITLE_BYTES];
        snprintf(key, sizeof key, "engine:%s", name);
        snprintf(title, sizeof title, "GPU engine %s %%", name);
        take(data, key, title, json_number_value(value));
    }
}

bool mark_read(const json_t *record, struct mark *mark)
{
    const json_t *value = json_object_get(record, "text");
    const char *text = value ? json_string_value(value) : "";
    if (!text)
        return false;
    size_t length = strnlen(text, MAX_MARK_BYTES);
    while (length && (text[length] & 0xc0) == 0x80)
        length--; /* not inside a character */
    snprintf(mark->text, sizeof mark->text, "%.*s", (int)length, text);
    return moment_integer(record, "frame", &mark->frame) &&
           moment_integer(record, "at_ns", &mark->at_ns);
}

void moments_complain(const char *path, uint64_t damaged)
{
    if (damaged)
        complain("warning: %s: skipped %" PRIu64 " damaged usage, mark or thumbnail record%s", path,
                 damaged, damaged == 1 ? "" : "s");
}
