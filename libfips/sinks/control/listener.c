#include "sinks/control/listener.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/messages.h"
#include "runtime/sockets.h"

static struct fips_channel listener = {.fd = -1};
static char folder[PATH_MAX], path[PATH_MAX];

/* Why not, or NULL. */
static const char *begin_listening(void)
{
    uint32_t pid = (uint32_t)getpid();
    if (!fips_socket_path(path, folder, pid))
        return strerror(ENAMETOOLONG);
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
        return strerror(errno);
    const char *objection = fips_sockets_objection(folder);
    if (objection)
        return objection;
    fips_sockets_sweep(folder, NULL, NULL);
    int fd = fips_socket_listen(folder, pid);
    if (fd < 0)
        return strerror(errno);
    chmod(path, S_IRUSR | S_IWUSR);
    listener = fips_channel_duplicate(fd);
    close(fd);
    return listener.fd < 0 ? strerror(EMFILE) : NULL;
}

static void listen_or_warn(void)
{
    const char *why = begin_listening();
    if (why)
        fips_warn("cannot listen in %s: %s; 'fips ctl' and 'fips top' will not find this process",
                  folder, why);
}

void fips_listener_start(void)
{
    fips_sockets_folder(folder);
    listen_or_warn();
}

int fips_listener_fd(void)
{
    return listener.fd;
}

void fips_listener_repair(void)
{
    if (listener.fd < 0)
        return;
    /* After a change of user, the file may be out of our reach and yet there. */
    if (fips_channel_is_ours(&listener) && (access(path, F_OK) == 0 || errno != ENOENT))
        return;
    fips_channel_close(&listener);
    listen_or_warn();
}

bool fips_listener_accept(struct fips_channel *channel)
{
    if (!fips_channel_is_ours(&listener))
        return false;
    int fd = accept4(listener.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return false;
    *channel = fips_socket_peer(fd, &(struct ucred){0}) ? fips_channel_duplicate(fd)
                                                        : (struct fips_channel){.fd = -1};
    close(fd);
    return true;
}

void fips_listener_stop(void)
{
    if (listener.fd >= 0)
        unlink(path);
    fips_listener_forget();
}

void fips_listener_forget(void)
{
    fips_channel_close(&listener);
}
