#include "cli.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/settings.h"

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

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_arguments(format, arguments);
    va_end(arguments);
    struct fips_text line = {0};
    fips_text_printable(&line, message, SIZE_MAX);
    fprintf(stderr, "fips: %s\n", fips_text_string(&line));
    fips_text_free(&line);
    free(message);
}

void complain_about_option(int code, char **argv, const char *help_command)
{
    const char *word = argv[optind - 1];
    if (code == ':')
        complain("option %s needs a value", word);
    else if (optopt && optopt < 256 && strncmp(word, "--", 2) != 0)
        complain("unknown option -%c; see '%s --help'", optopt, help_command);
    else
        complain("unknown or misused option %s; see '%s --help'", word, help_command);
}

static void parse_value(void *result, const struct fips_setting *setting, const char *value)
{
    struct fips_text why = {0};
    if (fips_setting_parse(result, setting, value, &why))
        return;
    complain("%s: %s", setting->option, fips_text_string(&why));
    fips_text_free(&why);
    exit(EXIT_ERROR);
}

uint64_t parse_whole_number(const char *option, const char *value, uint64_t least, uint64_t most)
{
    uint64_t number;
    parse_value(&number,
                &(struct fips_setting){.option = option,
                                       .type = FIPS_SETTING_INTEGER,
                                       .least = (double)least,
                                       .most = (double)most},
                value);
    return number;
}

int parse_word(const char *option, const char *value, const char *const *words)
{
    int index;
    parse_value(&index,
                &(struct fips_setting){.option = option, .type = FIPS_SETTING_WORD, .words = words},
                value);
    return index;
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
