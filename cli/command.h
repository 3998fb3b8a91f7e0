/* A command's table of options, from which its parser, its --help and its completion follow. */
#pragma once

#include "cli.h"
#include "runtime/settings.h"

struct json_t;

/* A verb of fips ctl. */
struct verb {
    const char *word, *argument, *help; /* the argument is "" if there is none */
    void (*print)(const struct json_t *reply);
    const char *takes, *joint; /* the argument in a complaint, and what joins its words */
};

enum operands {
    NO_OPERANDS,
    ONE_FILE,
    MANY_FILES,
    VERB,
    PROGRAM /* it ends the options */
};

struct command {
    const char *name, *arguments, *summary; /* its line in fips --help; NULL for the launcher */
    const char *usage, *epilogue;           /* its own help, before and after the options */
    int help_indent;                        /* of the options' descriptions; 0 for the usual */
    const struct fips_setting *options;     /* ends with a NULL option; --help is implied */
    enum operands operands;
    const struct verb *verbs; /* ends with a NULL word */
    void (*take_operand)(void *request,
                         const char *word); /* if their place among options matters */
    int (*run)(int argc, char **argv);      /* argv[0] is the command's name */
};

extern const struct command launch_command, report_command, diff_command, doctor_command,
    counters_command, ctl_command, top_command, oa_command;

/* Options are stored in the `struct request` of the file that lists them. */
#define AT(field) .offset = offsetof(struct request, field)

/* The fields of options that several commands have. */
#define FORMAT_OPTION(field, list)                                                                 \
    "format", 'f', FIPS_SETTING_WORD, "FORMAT", "", AT(field), .words = (list)
#define BY_OPTION(field, list)                                                                     \
    "by", 0, FIPS_SETTING_WORD, "KEY", "rows: ", AT(field), .words = (list)
#define PID_OPTION(field, help)                                                                    \
    "pid", 0, FIPS_SETTING_INTEGER, "PID", help, AT(field), .least = 1, .most = UINT32_MAX

extern const char *const text_or_json[];

/* The subcommand of that name, or else the launcher. Accepts NULL. */
const struct command *command_find(const char *name);

/* Stores the options in `request`, and sets the variable of each that has one. Returns the index
 * of the first operand. Exits after --help, --version or a bad option. */
int command_parse(const struct command *command, int argc, char **argv, void *request);

void command_print_help(const struct command *command, FILE *out);

/* For the scripts in completion/: lines of KIND|NAME|LETTER|ARGUMENT|WORDS|HELP, where KIND is
 * command (this one), operands, option, or word (a subcommand or a verb). */
void command_print_completions(const struct command *command);
