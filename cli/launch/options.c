#include "launch/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    MAX_OPTIONS = 64,
    OPTION_VERSION = 256,
    FIRST_SETTING
};

void print_settings_help(FILE *out)
{
    for (const struct fips_setting *setting = fips_setting_table; setting->option; setting++) {
        char letter[] = {'-', setting->letter, ',', '\0'};
        fprintf(out, "  %3s --%s %-*s %s\n", setting->letter ? letter : "", setting->option,
                20 - (int)strlen(setting->option), setting->argument ? setting->argument : "",
                setting->help);
    }
    fprintf(out, "  -h, %-23s %s\n      %-23s %s\n", "--help", "show this", "--version",
            "show the version");
    fputs("\nWith LD_PRELOAD=libfips.so, each option is a variable: --sample is FIPS_SAMPLE.\n",
          out);
}

static void describe_options(struct option *options, char *letters)
{
    *options++ = (struct option){"help", no_argument, NULL, 'h'};
    *options++ = (struct option){"version", no_argument, NULL, OPTION_VERSION};
    letters = stpcpy(letters, "+:h");
    for (int i = 0; fips_setting_table[i].option; i++) {
        const struct fips_setting *setting = &fips_setting_table[i];
        *options++ =
            (struct option){setting->option, setting->argument != NULL, NULL, FIRST_SETTING + i};
        if (setting->letter)
            *letters++ = setting->letter;
        if (setting->letter && setting->argument)
            *letters++ = ':';
    }
}

static const struct fips_setting *setting_for(int code)
{
    for (int i = 0; fips_setting_table[i].option; i++)
        if (code == FIRST_SETTING + i || code == fips_setting_table[i].letter)
            return &fips_setting_table[i];
    return NULL;
}

static void apply(struct fips_settings *settings, const struct fips_setting *setting,
                  const char *value)
{
    struct fips_text why = {0};
    if (!fips_setting_parse(settings, setting, value, &why)) {
        complain("--%s: %s", setting->option, fips_text_string(&why));
        fips_text_free(&why);
        exit(EXIT_LAUNCH_FAILED);
    }
    setenv(setting->variable, value, true);
}

/* Bad variables are reported here and removed, or every process of the run would repeat it. */
static void read_variables(struct fips_settings *settings)
{
    struct fips_text complaints = {0};
    fips_settings_read_environment(settings, &complaints, unsetenv);
    fputs(fips_text_string(&complaints), stderr);
    fips_text_free(&complaints);
}

int options_parse(int argc, char **argv, struct fips_settings *settings)
{
    struct option options[MAX_OPTIONS] = {0};
    char letters[2 * MAX_OPTIONS] = "";
    describe_options(options, letters);
    fips_settings_init(settings);
    read_variables(settings);

    for (int code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        const struct fips_setting *setting = setting_for(code);
        if (setting) {
            apply(settings, setting, setting->argument ? optarg : "1");
        } else if (code == 'h') {
            print_usage(stdout);
            exit(EXIT_SUCCESS);
        } else if (code == OPTION_VERSION) {
            puts("fips " FIPS_VERSION);
            exit(EXIT_SUCCESS);
        } else {
            complain_about_option(code, argv, "fips");
            exit(EXIT_LAUNCH_FAILED);
        }
    }
    if (settings->end <= settings->start) {
        complain("--end must be greater than --start");
        exit(EXIT_LAUNCH_FAILED);
    }
    if (optind == argc) {
        print_usage(stderr);
        exit(EXIT_LAUNCH_FAILED);
    }
    return optind;
}
