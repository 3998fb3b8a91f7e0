#include "command.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

enum {
    MAX_OPTIONS = 64,
    USUAL_HELP_INDENT = 24,
    /* Codes of getopt_long. */
    OPERAND = 1,
    FIRST_LONG_OPTION = 256
};

static const struct command *const subcommands[] = {
    &report_command, &diff_command, &doctor_command, &counters_command,
    &ctl_command,    &top_command,  &oa_command};

static const struct fips_setting help_option = {"help", 'h', .help = "show this"},
                                 version_option = {"version", .help = "show the version"};

const char *const text_or_json[] = {"text", "json", NULL};

const struct command *command_find(const char *name)
{
    for (size_t i = 0; name && i < FIPS_COUNT(subcommands); i++)
        if (strcmp(name, subcommands[i]->name) == 0)
            return subcommands[i];
    return &launch_command;
}

/* A command's options, with the implied ones. Ends with NULL. */
struct option_list {
    const struct fips_setting *all[MAX_OPTIONS];
};

static struct option_list options_of(const struct command *command)
{
    struct option_list list = {0};
    const struct fips_setting **end = list.all;
    for (const struct fips_setting *option = command->options; option->option; option++)
        *end++ = option;
    *end++ = &help_option;
    *end = command->name ? NULL : &version_option;
    return list;
}

static void add_help(struct fips_text *text, const struct fips_setting *option)
{
    fips_text_add(text, option->help ? option->help : option[1].help);
    if (option->words)
        fips_setting_list_words(
            option, option->variable || strcmp(option->option, "by") == 0 ? "" : " (the default)",
            text);
}

void command_print_help(const struct command *command, FILE *out)
{
    int indent = command->help_indent ? command->help_indent : USUAL_HELP_INDENT;
    if (!command->name)
        fputs("Usage: fips [OPTIONS] [--] PROGRAM [ARGS...]\n", out);
    for (size_t i = 0; !command->name && i < FIPS_COUNT(subcommands); i++)
        fprintf(out, "       fips %s %-*s %s\n", subcommands[i]->name,
                25 - (int)strlen(subcommands[i]->name), subcommands[i]->arguments,
                subcommands[i]->summary);
    fprintf(out, "%s\n", command->usage);
    for (const struct verb *verb = command->verbs; verb && verb->word; verb++)
        fprintf(out, "  %s %-*s%s\n%s", verb->word, indent - 3 - (int)strlen(verb->word),
                verb->argument, verb->help, verb[1].word ? "" : "\n");

    struct option_list options = options_of(command);
    struct fips_text line = {0};
    for (const struct fips_setting **at = options.all, *option; (option = *at); at++) {
        if (option->type == FIPS_SETTING_DIVIDER)
            continue;
        char letter[] = {'-', option->letter, ',', '\0'};
        if (!line.length)
            fips_text_format(&line, "  %3s", option->letter ? letter : "");
        fips_text_format(&line, " --%s%s%s%s", option->option, option->argument ? " " : "",
                         option->argument ? option->argument : "", option->help ? " " : ",");
        if (!option->help)
            continue;
        fips_text_format(&line, "%*s", FIPS_MAX(indent - (int)line.length, 0), "");
        add_help(&line, option);
        fprintf(out, "%s\n", fips_text_string(&line));
        fips_text_clear(&line);
    }
    fips_text_free(&line);
    if (command->epilogue)
        fprintf(out, "\n%s", command->epilogue);
}

void command_print_completions(const struct command *command)
{
    static const char *const operands[] = {"none", "file", "files", "verb", "program"};
    printf("command|%s\noperands|%s\n", command->name ? command->name : "",
           operands[command->operands]);
    for (size_t i = 0; !command->name && i < FIPS_COUNT(subcommands); i++)
        printf("word|%s||||%s\n", subcommands[i]->name, subcommands[i]->summary);
    for (const struct verb *verb = command->verbs; verb && verb->word; verb++)
        printf("word|%s||%s||%s\n", verb->word, verb->argument, verb->help);

    struct option_list options = options_of(command);
    for (const struct fips_setting **at = options.all, *option; (option = *at); at++) {
        char letter[] = {'-', option->letter, '\0'};
        printf("option|--%s|%s|%s|", option->option, option->letter ? letter : "",
               option->argument ? option->argument : "");
        for (const char *const *word = option->words; word && *word; word++)
            printf("%s%s", *word, word[1] ? " " : "");
        struct fips_text help = {0};
        add_help(&help, option);
        printf("|%s\n", fips_text_string(&help));
        fips_text_free(&help);
    }
}

/* For getopt_long's '?' and ':'. */
static void complain_about_option(const struct command *command, int code, const char *word)
{
    char *help = format_string("see 'fips %s%s--help'", command->name ? command->name : "",
                               command->name ? " " : "");
    if (code == ':')
        complain("option %s needs a value", word);
    else if (optopt && optopt < FIRST_LONG_OPTION && strncmp(word, "--", 2) != 0)
        complain("unknown option -%c; %s", optopt, help);
    else
        complain("unknown or misused option %s; %s", word, help);
    free(help);
}

static int failure_of(const struct command *command)
{
    return command->operands == PROGRAM ? EXIT_LAUNCH_FAILED : EXIT_ERROR;
}

/* False after a complaint. */
static bool apply(const struct command *command, const struct fips_setting *option, void *request)
{
    if (option == &help_option) {
        command_print_help(command, stdout);
        exit(output_close(stdout, NULL) ? EXIT_SUCCESS : failure_of(command));
    } else if (option == &version_option) {
        puts("fips " FIPS_VERSION);
        exit(output_close(stdout, NULL) ? EXIT_SUCCESS : failure_of(command));
    } else if (option->handle) {
        option->handle(request, optarg);
        return true;
    }
    const char *value = option->argument ? optarg : "1";
    struct fips_text why = {0};
    bool valid = fips_setting_parse(request, option, value, &why);
    if (!valid)
        complain("--%s: %s", option->option, fips_text_string(&why));
    else if (option->variable)
        setenv(option->variable, value, true);
    fips_text_free(&why);
    return valid;
}

int command_parse(const struct command *command, int argc, char **argv, void *request)
{
    struct option_list options = options_of(command);
    struct option long_options[MAX_OPTIONS] = {0};
    char letters[2 * MAX_OPTIONS] = "";
    char *end = stpcpy(letters, command->operands == PROGRAM ? "+:"
                                : command->take_operand      ? "-:"
                                                             : ":");
    for (int i = 0; options.all[i]; i++) {
        const struct fips_setting *option = options.all[i];
        long_options[i] = (struct option){option->option, option->argument != NULL, NULL,
                                          option->letter ? option->letter : FIRST_LONG_OPTION + i};
        if (option->letter)
            end = stpcpy(end, (char[]){option->letter, option->argument ? ':' : '\0', '\0'});
    }

    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
        if (code == OPERAND && command->take_operand) {
            command->take_operand(request, optarg);
            continue;
        }
        int i = 0;
        while (options.all[i] && long_options[i].val != code)
            i++;
        if (!options.all[i])
            complain_about_option(command, code, argv[optind - 1]);
        if (!options.all[i] || !apply(command, options.all[i], request))
            exit(failure_of(command));
    }
    if (command->operands == NO_OPERANDS && optind < argc)
        refuse("%s takes no argument such as '%s'", command->name, argv[optind]);
    return optind;
}
