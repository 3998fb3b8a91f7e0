/* What all commands share: their entry points, exit codes and way of complaining. */
#pragma once

#include <stdio.h>

#include "base/text.h"

enum {
    EXIT_ERROR = 2,
    /* The launcher's own failures, as env(1) has them. */
    EXIT_LAUNCH_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

/* argv[0] is the command's name. */
int launch_command(int argc, char **argv);
int report_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int doctor_command(int argc, char **argv);
int counters_command(int argc, char **argv);
int ctl_command(int argc, char **argv);
int top_command(int argc, char **argv);
int oa_command(int argc, char **argv);

void print_usage(FILE *out);
void print_settings_help(FILE *out);

/* One line on stderr, after "fips: ". Whatever the arguments hold stays text. */
FIPS_PRINTF(1) void complain(const char *format, ...);

/* For getopt_long's '?' and ':'. */
void complain_about_option(int code, char **argv, const char *help_command);

/* An option's value. These exit with EXIT_ERROR on a bad one. */
uint64_t parse_whole_number(const char *option, const char *value, uint64_t least, uint64_t most);
int parse_word(const char *option, const char *value, const char *const *words);

/* These exit when memory runs out. */
void *must(void *allocation);
void must_succeed(bool allocated);
FIPS_PRINTF(1) char *format_string(const char *format, ...);

/* Where a command's result goes: that file, or stdout for NULL. NULL after a complaint. */
FILE *output_open(const char *path);

/* False after a complaint, if anything was lost. */
bool output_close(FILE *out, const char *path);

bool is_same_file(const char *path, const char *other_path);
