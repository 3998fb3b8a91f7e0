#include "launch/preload.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

#define LIBRARY "libfips.so"
#define PLATFORMS "fips-platforms"

static bool holds(const char *directory, const char *name)
{
    char *path = format_string("%s/%s", directory, name);
    bool present = access(path, R_OK) == 0;
    free(path);
    return present;
}

/* The build tree has it beside the command; an installation, in its own libdir. */
static char *find_library_directory(void)
{
    char *command = realpath("/proc/self/exe", NULL);
    const char *home = command ? dirname(command) : ".";
    char *installed = format_string("%s/" FIPS_LIBDIR_FROM_BINDIR, home);
    char *directory = holds(home, LIBRARY)        ? realpath(home, NULL)
                      : holds(installed, LIBRARY) ? realpath(installed, NULL)
                                                  : NULL;
    if (!directory)
        complain("cannot find " LIBRARY " in %s or %s", home, installed);
    free(installed);
    free(command);
    return directory;
}

/* LD_PRELOAD has no quoting. A link gives the folder a second name, or else a descriptor that we
 * keep open, which a container cannot see. */
static char *make_preloadable(const char *directory, const char *run_folder)
{
    if (!strpbrk(directory, " :$"))
        return must(strdup(directory));
    char *link = run_folder ? format_string("%s/lib", run_folder) : NULL;
    if (link && symlink(directory, link) == 0)
        return link;
    free(link);
    return format_string("/proc/%d/fd/%d", getpid(), open(directory, O_PATH | O_CLOEXEC));
}

/* Ours goes first, to see the program's calls before any overlay adds its own. */
static void prepend_to_preload(const char *library)
{
    struct fips_text list = {0};
    fips_text_add(&list, library);
    const char *before = getenv("LD_PRELOAD");
    char *entries = must(strdup(before ? before : ""));
    for (char *entry = strtok(entries, " :"); entry; entry = strtok(NULL, " :")) {
        const char *slash = strrchr(entry, '/');
        if (strcmp(slash ? slash + 1 : entry, LIBRARY) != 0)
            fips_text_format(&list, ":%s", entry);
    }
    setenv("LD_PRELOAD", fips_text_string(&list), true);
    free(entries);
    fips_text_free(&list);
}

/* AddressSanitizer refuses to start behind a preloaded library, and a script may run anything. */
static void reassure_address_sanitizer(void)
{
    const char *before = getenv("ASAN_OPTIONS");
    char *options =
        format_string("%s%sverify_asan_link_order=0", before ? before : "", before ? ":" : "");
    setenv("ASAN_OPTIONS", options, true);
    free(options);
}

bool preload_arrange(const char *run_folder, bool *has_32_bit_library)
{
    char *directory = find_library_directory();
    if (!directory)
        return false;
    /* The loader expands $PLATFORM in each process, so one entry serves both word sizes. */
    bool by_platform = holds(directory, PLATFORMS "/i686/" LIBRARY);
    *has_32_bit_library = holds(directory, PLATFORMS "/libfips32.so");
    char *safe = make_preloadable(directory, run_folder);
    char *library =
        format_string("%s/%s" LIBRARY, safe, by_platform ? PLATFORMS "/$PLATFORM/" : "");
    prepend_to_preload(library);
    reassure_address_sanitizer();
    free(library);
    free(safe);
    free(directory);
    return true;
}
