#include "context.h"

#include <string.h>

#include "check.h"

enum api api_from_name(const char *name)
{
    static const char *const names[] = {
        [API_COMPAT] = "compat", [API_CORE] = "core", [API_GLES2] = "gles2", [API_GLES3] = "gles3"};
    for (size_t api = 0; api < LENGTH(names); api++) {
        if (strcmp(names[api], name) == 0)
            return api;
    }
    FAIL("no such API");
}
