#include "runtime/trial_list.h"

#include <string.h>
#include <unistd.h>

void fips_trial_list_add(struct fips_text *list, const char *request)
{
    fips_text_add(list, list->length && *request ? "\n" : "");
    for (; *request; request++) {
        fips_text_bytes(list, request, 1);
        fips_text_add(list, *request == '\n' ? "\n" : "");
    }
}

bool fips_trial_list_take(const char **list, struct fips_text *request)
{
    const char *at = *list;
    fips_text_clear(request);
    for (; *at && (*at != '\n' || *++at == '\n'); at++)
        fips_text_bytes(request, at, 1);
    bool is_taken = at != *list;
    *list = at;
    return is_taken;
}

char *fips_trial_separator(const char *request)
{
    char *equals = strchr(request, '=');
    while (equals && strchr(equals + 1, '=') && equals[1] != '/' && access(equals + 1, F_OK) != 0)
        equals = strchr(equals + 1, '=');
    return equals;
}
