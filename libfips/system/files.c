#include "system/files.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct fips_path fips_path_format(const char *format, ...)
{
    struct fips_path path;
    va_list arguments;
    va_start(arguments, format);
    if ((size_t)vsnprintf(path.text, sizeof path.text, format, arguments) >= sizeof path.text)
        *path.text = '\0';
    va_end(arguments);
    return path;
}

struct fips_path fips_path_find(const struct fips_path *folder, const char *pattern)
{
    struct fips_path path = {""}, whole = fips_path_format("%s/%s", folder->text, pattern);
    glob_t matches;
    if (*folder->text && glob(whole.text, 0, NULL, &matches) == 0) {
        path = fips_path_format("%s", matches.gl_pathv[0]);
        globfree(&matches);
    }
    return path;
}

bool fips_file_read(const struct fips_path *path, char *text, size_t size)
{
    int fd = *path->text ? open(path->text, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    size_t length = 0;
    if (fd >= 0) {
        for (ssize_t more; (more = read(fd, text + length, size - 1 - length)) > 0;)
            length += (size_t)more;
        close(fd);
    }
    text[length] = '\0';
    return length;
}

double fips_number_at(const char *text, int index)
{
    static const char blanks[] = " \t\n";
    for (text += strspn(text, blanks); index > 0; index--) {
        text += strcspn(text, blanks);
        text += strspn(text, blanks);
    }
    return *text >= '0' && *text <= '9' ? (double)strtoull(text, NULL, 10) : NAN;
}

double fips_file_number(const struct fips_path *path, int index)
{
    char text[128];
    return fips_file_read(path, text, sizeof text) ? fips_number_at(text, index) : NAN;
}

char fips_task_state(const struct fips_path *stat)
{
    char text[128];
    const char *name_end = fips_file_read(stat, text, sizeof text) ? strrchr(text, ')') : NULL;
    return (char)(name_end && name_end[1] ? name_end[2] : '\0');
}
