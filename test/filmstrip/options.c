#include <stdlib.h>
#include <string.h>

#include "pictures.h"

static char **words;

void options_init(char **given)
{
    words = given;
}

bool option(const char *word)
{
    for (char **given = words; *given; given++)
        if (strcmp(*given, word) == 0)
            return true;
    return false;
}

int option_number(const char *name, int otherwise)
{
    size_t length = strlen(name);
    for (char **given = words; *given; given++)
        if (strncmp(*given, name, length) == 0 && (*given)[length] == '=')
            return (int)strtol(*given + length + 1, NULL, 10);
    return otherwise;
}
