#include "runtime/trial_request.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/settings.h"

/* "water.frag", and also "water.frag.glsl". */
static bool has_ending(const char *path, const char *const *endings)
{
    size_t length = strlen(path);
    length -= length > 5 && strcmp(path + length - 5, ".glsl") == 0 ? 5 : 0;
    for (; *endings; endings++)
        if (length >= strlen(*endings) &&
            strncmp(path + length - strlen(*endings), *endings, strlen(*endings)) == 0)
            return true;
    return false;
}

bool fips_trial_request_parse(struct fips_trial_request *request, const char *text,
                              struct fips_text *complaint)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1] ||
        (size_t)(equals - text) >= sizeof request->name || strlen(equals) > sizeof request->path) {
        fips_text_format(complaint, "'%.60s' is not NAME=FILE, as in water=faster.frag", text);
        return false;
    }
    snprintf(request->name, sizeof request->name, "%.*s", (int)(equals - text), text);
    snprintf(request->path, sizeof request->path, "%s", equals + 1);
    request->is_vertex = has_ending(request->path, (const char *[]){".vert", ".vs", ".vsh", NULL});
    if (!request->is_vertex &&
        !has_ending(request->path, (const char *[]){".frag", ".fs", ".fsh", NULL})) {
        fips_text_format(complaint, "the name of %s must end in .frag or .vert, to tell its stage",
                         request->path);
        return false;
    }
    fips_path_anchor(request->path, sizeof request->path);
    return true;
}

bool fips_trial_file_check(const char *path, struct fips_text *complaint)
{
    struct stat status;
    const char *fault = stat(path, &status) || access(path, R_OK) ? strerror(errno)
                        : !S_ISREG(status.st_mode)                ? "it is not a plain file"
                        : !status.st_size                         ? "it is empty"
                        : status.st_size > FIPS_MAX_EDIT_BYTES    ? "it is over 2 MiB"
                                                                  : NULL;
    if (fault)
        fips_text_format(complaint, "cannot read %s: %s", path, fault);
    if (access(path, F_OK))
        fips_text_add(complaint, "; 'fips report CAPTURE --shader NAME' prints the source to edit");
    return !fault;
}
