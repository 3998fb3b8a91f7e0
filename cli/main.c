#include <string.h>

#include "command.h"
#include "output.h"
#include "runtime/standard_fds.h"

/* fips help [COMMAND] */
static int help(const char *name)
{
    const struct command *command = command_find(name);
    if (name && !command->name && *name != '-' && strcmp(name, "help") != 0)
        refuse("there is no command '%s'; see 'fips help'", name);
    command_print_help(command, stdout);
    return output_close(stdout, NULL) ? 0 : EXIT_ERROR;
}

int main(int argc, char **argv)
{
    fips_standard_fds_reserve();
    if (argc > 1 && strcmp(argv[1], "--list-completions") == 0) {
        command_print_completions(command_find(argv[2]));
        return 0;
    }
    if (argc > 1 && strcmp(argv[1], "help") == 0)
        return help(argv[2]);
    const struct command *command = command_find(argc > 1 ? argv[1] : NULL);
    return command->name ? command->run(argc - 1, argv + 1) : command->run(argc, argv);
}
