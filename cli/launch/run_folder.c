#include "launch/run_folder.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"
#include "runtime/sockets.h"
#include "system/session.h"

#define PREFIX "/tmp/fips-run-%u-"

/* A younger folder may be of a launcher that is not listening yet. */
static const time_t settled_s = 60;

static void remove_folder(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
    rmdir(folder);
}

/* Only a launcher's socket that nobody listens on shows that the folder is ours to remove. */
static bool is_abandoned(const char *folder)
{
    struct stat status;
    if (fips_sockets_objection(folder) || lstat(folder, &status) != 0 ||
        time(NULL) - status.st_mtime < settled_s)
        return false;
    int fd = fips_socket_connect(folder, FIPS_LAUNCHER_SOCKET);
    if (fd < 0)
        return errno == ECONNREFUSED;
    close(fd);
    return false;
}

static void sweep(void)
{
    char *pattern = format_string(PREFIX "??????", geteuid());
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (is_abandoned(found.gl_pathv[i]))
            remove_folder(found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

char *run_folder_create(void)
{
    sweep();
    unsetenv(FIPS_RUN_FOLDER_VARIABLE);
    char *folder = format_string(PREFIX "XXXXXX", geteuid());
    if (!mkdtemp(folder)) {
        free(folder);
        return NULL;
    }
    setenv(FIPS_RUN_FOLDER_VARIABLE, folder, true);
    return folder;
}

void run_folder_destroy(char *folder)
{
    if (folder)
        remove_folder(folder);
    free(folder);
}
