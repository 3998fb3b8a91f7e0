#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/old_file.h"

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

bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

FILE *output_open(const char *path)
{
    if (!path || is_dash(path))
        return stdout;
    const char *why = fips_output_objection(path);
    /* Moving a read-only file aside would get round its mode. */
    if (!why && access(path, W_OK) == 0)
        why = fips_old_file_keep(path, FIPS_OUTPUT_REPORT);
    FILE *out = why ? NULL : fopen(path, "we");
    if (!out)
        complain("cannot write %s: %s", path, why ? why : strerror(errno));
    return out;
}

bool output_close(FILE *out, const char *path)
{
    bool failed = ferror(out);
    failed |= fclose(out) != 0;
    if (failed)
        complain("cannot write %s: %s", path && !is_dash(path) ? path : "the output",
                 strerror(errno));
    return !failed;
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool would_replace(const char *output, const char *input)
{
    char old[PATH_MAX];
    struct stat status;
    input = is_dash(input) ? "/dev/stdin" : input;
    if (stat(input, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (!output || is_dash(output))
        return is_same_file("/dev/stdout", input);
    return is_same_file(output, input) ||
           (fips_old_file_name(output, old) && is_same_file(old, input));
}
