#include "workload.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 64
};

static struct {
    const char *text;
    bool used;
} options[MOST_OPTIONS + 1];

void options_init(char **arguments)
{
    for (size_t i = 0; arguments[i]; i++) {
        EXPECT(i < MOST_OPTIONS);
        options[i].text = arguments[i];
    }
}

const char *text_option(const char *name, const char *fallback)
{
    size_t length = strlen(name);
    for (size_t i = 0; options[i].text; i++) {
        if (strncmp(options[i].text, name, length) == 0 && options[i].text[length] == '=') {
            options[i].used = true;
            return options[i].text + length + 1;
        }
    }
    return fallback;
}

uint64_t option(const char *name, uint64_t fallback)
{
    const char *text = text_option(name, NULL);
    if (!text)
        return fallback;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    EXPECT(end > text && *end == '\0');
    return value;
}

const char *unused_option(void)
{
    for (size_t i = 0; options[i].text; i++)
        if (!options[i].used)
            return options[i].text;
    return NULL;
}
