#include "sinks/control/listener.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/messages.h"
#include "runtime/sockets.h"

/* Returns why it failed, or NULL. */
static const char *begin_listening(struct fips_listener *listener)
{
    uint32_t pid = (uint32_t)getpid();
    if (!fips_socket_path(listener->path, listener->folder, pid))
        return strerror(ENAMETOOLONG);
    if (mkdir(listener->folder, S_IRWXU) != 0 && errno != EEXIST)
        return strerror(errno);
    const char *fault = fips_sockets_objection(listener->folder);
    if (fault)
        return fault;
    fips_sockets_sweep(listener->folder, NULL, NULL);
    int fd = fips_socket_listen(listener->folder, pid);
    if (fd < 0)
        return strerror(errno);
    chmod(listener->path, S_IRUSR | S_IWUSR);
    listener->socket = fips_channel_duplicate(fd);
    close(fd);
    return listener->socket.fd < 0 ? strerror(EMFILE) : NULL;
}

static void listen_or_warn(struct fips_listener *listener)
{
    const char *why = begin_listening(listener);
    if (why)
        fips_warn("cannot listen in %s: %s; 'fips ctl' and 'fips top' will not find this process",
                  listener->folder, why);
}

void fips_listener_start(struct fips_listener *listener)
{
    listener->socket.fd = -1;
    fips_sockets_folder(listener->folder);
    listen_or_warn(listener);
}

void fips_listener_repair(struct fips_listener *listener)
{
    if (listener->socket.fd < 0)
        return;
    /* After a change of user, the file may be out of our reach and yet there. */
    if (fips_channel_is_ours(&listener->socket) &&
        (access(listener->path, F_OK) == 0 || errno != ENOENT))
        return;
    fips_channel_close(&listener->socket);
    listen_or_warn(listener);
}

bool fips_listener_accept(struct fips_listener *listener, struct fips_channel *channel)
{
    if (!fips_channel_is_ours(&listener->socket))
        return false;
    int fd = accept4(listener->socket.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return false;
    *channel = fips_socket_peer(fd, &(struct ucred){0}) ? fips_channel_duplicate(fd)
                                                        : (struct fips_channel){.fd = -1};
    close(fd);
    return true;
}

void fips_listener_stop(struct fips_listener *listener)
{
    if (listener->socket.fd >= 0)
        unlink(listener->path);
    fips_channel_close(&listener->socket);
}
