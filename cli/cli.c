#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void must_succeed(bool allocated)
{
    if (!allocated) {
        fputs("fips: out of memory\n", stderr);
        exit(EXIT_ERROR);
    }
}

void *must(void *allocation)
{
    must_succeed(allocation);
    return allocation;
}

static char *format_arguments(const char *format, va_list arguments)
{
    char *string;
    return must(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = format_arguments(format, arguments);
    va_end(arguments);
    return string;
}

char *printable(const char *string)
{
    struct fips_text text = {0};
    fips_text_printable(&text, string, SIZE_MAX);
    return text.bytes ? text.bytes : must(strdup(""));
}

void print_line_to(FILE *out, const char *prefix, const char *format, va_list arguments)
{
    char *message = format_arguments(format, arguments), *line = printable(message);
    fprintf(out, "%s%s\n", prefix, line);
    free(line);
    free(message);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line_to(stderr, "fips: ", format, arguments);
    va_end(arguments);
}

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line_to(stderr, "fips: ", format, arguments);
    va_end(arguments);
    exit(EXIT_ERROR);
}

FILE *output_open(const char *path)
{
    FILE *out = path ? fopen(path, "we") : stdout;
    if (!out)
        complain("cannot write %s: %s", path, strerror(errno));
    return out;
}

bool output_close(FILE *out, const char *path)
{
    bool failed = ferror(out);
    failed |= fclose(out) != 0;
    if (failed)
        complain("cannot write %s: %s", path ? path : "the output", strerror(errno));
    return !failed;
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
