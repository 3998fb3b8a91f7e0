#include "runtime/standard_fds.h"

#include <fcntl.h>
#include <unistd.h>

unsigned fips_standard_fds_reserve(void)
{
    unsigned reserved = 0;
    int fd;
    while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        reserved |= 1U << fd;
    if (fd >= 0)
        close(fd);
    return reserved;
}

void fips_standard_fds_release(unsigned reserved)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (reserved >> fd & 1 && fcntl(fd, F_GETFL) == O_PATH)
            close(fd);
}
