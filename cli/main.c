#include <string.h>

#include "cli.h"

static const struct {
    const char *name, *arguments, *help;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"report", "CAPTURE [OPTIONS]", "print a capture made with -o", report_command},
    {"diff", "BEFORE AFTER", "say what got slower or faster", diff_command},
    {"doctor", "[OPTIONS]", "check how well this driver can be timed", doctor_command},
    {"counters", "[OPTIONS]", "list what --counters can measure here", counters_command},
    {"ctl", "VERB [OPTIONS]", "steer a run that has --control", ctl_command},
    {"top", "[CAPTURE] [OPTIONS]", "watch a run, full screen", top_command},
    {"oa", "FILE [OPTIONS]", "decode an Intel OA recording", oa_command},
};

void print_usage(FILE *out)
{
    fputs("Usage: fips [OPTIONS] [--] PROGRAM [ARGS...]\n", out);
    for (size_t i = 0; i < FIPS_COUNT(commands); i++)
        fprintf(out, "       fips %s %-*s %s\n", commands[i].name,
                25 - (int)strlen(commands[i].name), commands[i].arguments, commands[i].help);
    fputs("\nRuns an OpenGL program and prints on stderr where its GPU time goes.\n\n", out);
    print_settings_help(out);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < FIPS_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    return launch_command(argc, argv);
}
