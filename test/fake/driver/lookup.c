/* Entry points by name. */
#include "driver.h"

#include <string.h>

#define ROW(type, name, ...) {#name, (EGLProc)(name)},

static const struct {
    const char *name;
    EGLProc address;
} entry_points[] = {FAKE_ENTRY_POINTS(ROW)};

static void unknown_entry_point(void)
{
    invalid_call("eglGetProcAddress", "its answer for an unknown name was called");
}

/* Like libglvnd's, it never answers NULL. */
EGLProc eglGetProcAddress(const char *name)
{
    for (size_t i = 0; i < sizeof entry_points / sizeof *entry_points; i++)
        if (strcmp(entry_points[i].name, name) == 0)
            return entry_points[i].address;
    return unknown_entry_point;
}
