#include "launch/nesting.h"

#include <stdlib.h>

#include "runtime/run_file.h"
#include "runtime/sockets.h"
#include "system/session.h"

static void drop_if_of(const char *variable, const char *run)
{
    const char *path = getenv(variable);
    if (path && fips_run_file_is_of(path, run))
        unsetenv(variable);
}

void nesting_leave_outer_run(void)
{
    const char *run = getenv(FIPS_RUN_VARIABLE), *folder = getenv(FIPS_RUN_FOLDER_VARIABLE);
    if (folder)
        fips_socket_ask(folder, FIPS_LAUNCHER_SOCKET, FIPS_TELL_NESTED, &(uint32_t){0});
    if (run) {
        drop_if_of("FIPS_OUTPUT", run);
        drop_if_of("FIPS_MONITOR", run);
    }
}
