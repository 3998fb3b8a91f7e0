#include <string.h>

#include "command.h"

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--list-completions") == 0) {
        command_print_completions(command_find(argv[2]));
        return 0;
    }
    const struct command *command = command_find(argc > 1 ? argv[1] : NULL);
    return command->name ? command->run(argc - 1, argv + 1) : command->run(argc, argv);
}
