#include "system/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The mode plus the number of filters, which Linux gives since 5.9; UINT64_MAX if unreadable. */
static uint64_t count_filters(const struct fips_channel *status)
{
    char text[4096];
    ssize_t length =
        fips_channel_is_ours(status) ? pread(status->fd, text, sizeof text - 1, 0) : -1;
    if (length <= 0)
        return UINT64_MAX;
    text[length] = '\0';
    uint64_t sum = 0;
    for (const char *at = text; (at = strstr(at, "\nSeccomp")) && (at = strchr(at, ':'));)
        sum += strtoul(at + 1, NULL, 10);
    return sum;
}

void fips_sandbox_watch(struct fips_sandbox *sandbox)
{
    int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    sandbox->status = fips_channel_duplicate(fd);
    if (fd >= 0)
        close(fd);
    sandbox->first_filters = count_filters(&sandbox->status);
    sandbox->has_closed = sandbox->first_filters == UINT64_MAX;
}

bool fips_sandbox_is_open(struct fips_sandbox *sandbox)
{
    if (!sandbox || !sandbox->status.fd)
        return true;
    int saved_errno = errno;
    if (!sandbox->has_closed && count_filters(&sandbox->status) != sandbox->first_filters)
        sandbox->has_closed = true;
    errno = saved_errno;
    return !sandbox->has_closed;
}
