#include "cli.h"

int oa_command(int argc, char **argv)
{
    (void)argc;
    complain("%s is not built yet", argv[0]);
    return EXIT_ERROR;
}
