#include "cli.h"

#include <stdlib.h>
#include <string.h>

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

char *shell_word(const char *string)
{
    struct fips_text text = {0};
    fips_text_shell_word(&text, string);
    return must(text.bytes);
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
